#include "models/operators/matmul/operator.h"

#include <algorithm>
#include <memory>

#include "models/blocks/capacity.h"
#include "models/operators/matmul/library/library_job.h"
#include "models/operators/matmul/modes/modes.h"
#include "models/operators/matmul/modes/protocol.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/staged/staged_job.h"
#include "models/operators/matmul/tensors.h"

namespace cubesim {
namespace {

std::vector<Tensor> lay_out_tensors(MatmulJob& job) {
  const TilingProblem& problem = job.problem;
  const std::int64_t slices = ceil_div(problem.shape.k, job.tiling.block.k);
  TensorList list(problem);
  job.inputs = list.inputs;
  job.c = job.cube_output = list.c;
  job.bias = list.bias;
  if (job.schedule.epilogue == Epilogue::kAdd) job.addend = list.add_results("addend", problem.c);
  if (job.reduces_slices()) {
    job.cube_output = list.add_results("partial_sums", {accumulator_for(problem.dtype())}, slices);
  } else if (job.uses_workspace) {
    job.cube_output = list.add_results("workspace", {problem.c.dtype, problem.c.format}, slices);
  }
  if (job.schedule.mode == Mode::kKfc) {
    const MatrixLayout rings{.rows = job.tiling.cores, .cols = MessageRing::group_bytes(job.lanes).count};
    job.rings = add_matrices(list.tensors, "kfc_rings", 1, {DType::kInt8}, rings).id;
  }
  return std::move(list.tensors);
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

CoreRoutine routine_for(const MatmulJob& job, CoreKind kind) {
  const Mode mode = job.schedule.mode;
  if (kind == CoreKind::kAiv && mode != Mode::kCubeOnly) return run_matmul_client;
  if (kind == CoreKind::kAiv) return job.splits_k() ? run_split_k_aiv : run_cube_only_aiv;
  if (mode == Mode::kCubeOnly) return run_cube_only_aic;
  return mode == Mode::kKfc ? run_kfc_server : run_dual_master_aic;
}

Workload matmul_workload(MatmulJob job) {
  Workload workload{.tensors = lay_out_tensors(job)};
  workload.estimated_instructions = estimate_instructions(job);
  workload.polls = serves_whoever_is_ready(job);
  const auto shared = std::make_shared<const MatmulJob>(std::move(job));
  for (const CoreId& core : core_groups(shared->tiling.cores, shared->lanes)) {
    const CoreRoutine routine = routine_for(*shared, core.kind);
    workload.programs.push_back(
        {core, [shared, core, routine](InstructionSink& sink) { routine(*shared, core, sink); }});
  }
  return workload;
}

Workload resolved_workload(MatmulSpec& spec, const Platform& chip, Findings& findings) {
  if (spec.is_staged()) return staged::workload_of(staged::resolve_job(spec, chip, findings));
  return runs_library(spec) ? library::workload_of(library::resolve_job(spec, chip, findings))
                            : matmul_workload(resolve_matmul(spec, chip, findings));
}

}  // namespace

Planned MatmulOperator::plan(const Platform& chip, Findings& findings) const {
  MatmulSpec resolved = spec();
  Workload workload = resolved_workload(resolved, chip, findings);
  double bytes = 0;
  for (const Tensor& tensor : workload.tensors)
    bytes += static_cast<double>(tensor.rows) * static_cast<double>(tensor.pitch().count);
  check_fits_hbm(bytes, chip, resolved.section(), findings.source());
  return {with(resolved), std::move(workload)};
}

Demand MatmulOperator::demand(const Chip& chip) const {
  const auto [m, n, k] = spec().shape;
  const auto batch = static_cast<double>(spec().batch);
  const DType dtype = stages_of(spec(), chip).cube_dtype;
  Cycles cube_work;
  for (const std::int64_t rows : spec().groups.empty() ? std::vector{m} : spec().groups)
    cube_work += mmad_cycles(chip, dtype, rows, n, k) * batch;

  return {.dtype = dtype,
          .operations = 2 * batch * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k),
          .cube_work = cube_work,
          .inputs = {"a", "b", "b_reread"},
          .outputs = {"c"}};
}

std::vector<MatrixView> MatmulOperator::matrices(const Platform& chip) const {
  using Use = MatrixView::Use;
  if (!spec().groups.empty() || is_packed(spec().b.dtype) || spec().is_weight_only()) return {};
  MatmulSpec resolved = spec();
  const TilingProblem problem = tiling_problem(resolved, chip);
  const TensorList list(problem);
  Mnk part = problem.round_shape();
  if (problem.has_l2_blocks()) {
    const Mnk block = resolved.tiling.single_core.value();
    const GridPoint tiles = runs_library(resolved) ? GridPoint{problem.l2_tiling.along_m, problem.l2_tiling.along_n}
                                                   : accepted_job(resolved, chip).value().blocks.l2_block().value();
    part = {tiles.m * std::min(block.m, part.m), tiles.n * std::min(block.n, part.n)};
  }
  const auto input = [&](Axis axis) {
    return MatrixView{by_axis(axis, "a", "b"),
                      problem.rows_run_along_k(axis) ? Use::kSummedAlongColumns : Use::kSummedAlongRows, resolved.batch,
                      list.inputs[axis]};
  };
  return {input(Axis::kM), input(Axis::kN), {"c", Use::kResult, resolved.batch, list.c, part.m, part.n}};
}

}  // namespace cubesim
