#include "models/operators/matmul/operator.h"

#include <algorithm>
#include <memory>

#include "models/blocks/capacity.h"
#include "models/operators/matmul/modes/modes.h"
#include "models/operators/matmul/modes/protocol.h"

namespace cubesim {
namespace {

std::vector<Tensor> lay_out_tensors(MatmulJob& job) {
  const TilingProblem& problem = job.problem;
  const Mnk& shape = problem.shape;
  std::vector<Tensor> tensors;
  const auto add = [&](const char* name, std::int64_t batch, const Operand& operand, MatrixLayout layout) {
    layout.id = static_cast<TensorId>(tensors.size());
    layout.element = size_of(operand.dtype);
    if (operand.format == Format::kNd) layout.strip_width = 0;
    layout.padding = operand.pitch.value_or(layout.cols) - layout.cols;
    tensors.push_back(layout.tensor(name, batch, operand));
    return layout;
  };
  for (const Axis axis : kAxes) {
    MatrixLayout stored{.rows = along(shape, axis), .cols = shape.k, .strip_width = c0_of(problem.dtype())};
    if (!problem.rows_run_along_k(axis)) std::swap(stored.rows, stored.cols);
    job.inputs[axis] = add(by_axis(axis, "a", "b"), problem.batch, problem.inputs[axis], stored);
  }
  const MatrixLayout like_c{.rows = shape.m, .cols = shape.n, .strip_width = kFractalRows};
  job.c = job.cube_output = add("c", problem.batch, problem.c, like_c);
  if (problem.bias) job.bias = add("bias", 1, {*problem.bias}, {.rows = 1, .cols = shape.n});
  if (job.schedule.epilogue == Epilogue::kAdd) job.addend = add("addend", problem.batch, problem.c, like_c);
  if (job.uses_workspace) {
    job.cube_output = add("workspace", problem.batch * ceil_div(shape.k, job.tiling.block.k),
                          {problem.c.dtype, problem.c.format}, like_c);
  }
  if (job.schedule.mode == Mode::kKfc) {
    const MatrixLayout rings{.rows = job.tiling.cores, .cols = MessageRing::group_bytes(job.lanes).count};
    job.rings = add("kfc_rings", 1, {DType::kInt8}, rings).id;
  }
  return tensors;
}

std::int64_t estimate_instructions(const MatmulJob& job) {
  const CubeTiling& tiling = job.tiling;
  const auto real = [](std::int64_t count) { return static_cast<double>(count); };
  const double tiles = real(job.blocks.rounds()) * real(blocks_per_round(job.problem, tiling.block)) *
                       real(tiling.tiles_along(Axis::kM) * tiling.tiles_along(Axis::kN));
  double per_step = 8;
  for (const Axis axis : kAxes) {
    const double copies = job.problem.staging == Staging::kBaseTiles ? 1 : 1 / real(tiling.inputs[axis].step_k);
    per_step += 6 * copies;
    if (job.copies_row_by_row(axis))
      per_step += job.problem.rows_run_along_k(axis) ? real(along(tiling.base, axis)) * copies : real(tiling.base.k);
  }
  const double per_tile = job.vector_path == VectorPath::kNone ? 8 : 64;
  return static_cast<std::int64_t>(std::min(tiles * (per_tile + per_step * real(tiling.k_steps())), 1e18));
}

using CoreRoutine = void (*)(const MatmulJob&, const CoreId&, InstructionSink&);

CoreRoutine routine_for(Mode mode, CoreKind kind) {
  if (kind == CoreKind::kAiv) return mode == Mode::kCubeOnly ? run_cube_only_aiv : run_matmul_client;
  if (mode == Mode::kCubeOnly) return run_cube_only_aic;
  return mode == Mode::kKfc ? run_kfc_server : run_dual_master_aic;
}

Workload matmul_workload(MatmulJob job) {
  Workload workload{.tensors = lay_out_tensors(job)};
  workload.estimated_instructions = estimate_instructions(job);
  const auto shared = std::make_shared<const MatmulJob>(std::move(job));
  const auto add_core = [&](CoreId core) {
    const CoreRoutine routine = routine_for(shared->schedule.mode, core.kind);
    workload.programs.push_back(
        {core, [shared, core, routine](InstructionSink& sink) { routine(*shared, core, sink); }});
  };
  const auto groups = static_cast<int>(shared->tiling.cores);
  for (int group = 0; group < groups; ++group) add_core({CoreKind::kAic, group, group, 0});
  for (int aiv = 0; aiv < groups * shared->lanes; ++aiv)
    add_core({CoreKind::kAiv, aiv, aiv / shared->lanes, aiv % shared->lanes});
  return workload;
}

}  // namespace

Planned MatmulOperator::plan(const Platform& chip, Findings& findings) const {
  MatmulSpec resolved = spec();
  Workload workload = matmul_workload(resolve_matmul(resolved, chip, findings));
  double bytes = 0;
  for (const Tensor& tensor : workload.tensors)
    bytes += static_cast<double>(tensor.rows) * static_cast<double>(tensor.pitch().count);
  check_fits_hbm(bytes, chip, "matmul", findings.source());
  return {std::make_shared<const MatmulOperator>(resolved), std::move(workload)};
}

Demand MatmulOperator::demand(const Chip& chip) const {
  const auto [m, n, k] = spec().shape;
  const auto batch = static_cast<double>(spec().batch);
  return {.dtype = spec().a.dtype,
          .operations = 2 * batch * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k),
          .cube_work = mmad_cycles(chip, spec().a.dtype, m, n, k) * batch,
          .inputs = {"a", "b"},
          .outputs = {"c"}};
}

std::vector<MatrixView> MatmulOperator::matrices(const Platform& chip) const {
  using enum MatrixView::Use;
  MatmulSpec resolved = spec();
  MatmulJob job = accepted_job(resolved, chip).value();
  lay_out_tensors(job);
  const std::optional<GridPoint> tiles = job.blocks.l2_block();
  const Mnk part =
      tiles ? Mnk{tiles->m * job.tiling.block.m, tiles->n * job.tiling.block.n} : job.problem.round_shape();
  const auto input = [&](Axis axis) {
    return MatrixView{by_axis(axis, "a", "b"),
                      job.problem.rows_run_along_k(axis) ? kSummedAlongColumns : kSummedAlongRows, resolved.batch,
                      job.inputs[axis]};
  };
  return {input(Axis::kM), input(Axis::kN), {"c", kResult, resolved.batch, job.c, part.m, part.n}};
}

}  // namespace cubesim
