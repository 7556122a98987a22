// From a template's plan for the cube to a job: its tensors, and how its tiles reach the AIVs.
#include <fmt/format.h>

#include <algorithm>

#include "models/blocks/capacity.h"
#include "models/operators/matmul/library/library_job.h"
#include "models/operators/matmul/staged/dequantiser.h"
#include "models/operators/matmul/templates.h"
#include "models/operators/matmul/tensors.h"

namespace cubesim::staged {
namespace {

void follow_library(Job& job, MatmulSpec& spec, const Platform& chip, Findings& findings) {
  const library::Job chosen = library::resolve_job(spec, chip, findings);
  static_cast<MmadPlan&>(job) = chosen;
  job.blocks = chosen.blocks;
  job.make_loop = make_mdl_loop;
  job.lanes = chosen.choice.uses_one_aiv ? 1 : chip.aivs / chip.aics;
  job.costs.start_up = chip.cost(spec.groups.empty() ? "quantised_start_up_cycles" : "grouped_start_up_cycles");
  job.spec = spec;
  job.spec.b.bypasses_l2 |= spec.groups.empty() && chosen.choice.bypasses_l2[Axis::kN];
  job.spec.a.bypasses_l2 |= chosen.choice.bypasses_l2[Axis::kM];
}

void follow_template(Job& job, MatmulSpec& spec, const Platform& chip, Findings& findings) {
  const MatmulJob chosen = resolve_matmul(spec, chip, findings);
  static_cast<MmadPlan&>(job) = chosen;
  job.blocks = chosen.blocks;
  // The loop for a lone Mmad cannot go on to another group.
  job.make_loop = [chosen](CubeCore& core) {
    return chosen.problem.staging == Staging::kTwoChunks ? make_double_buffered_loop(core)
                                                         : chosen.kind->make_loop(chosen, core);
  };
  job.lanes = std::min(static_cast<int>(spec.schedule.aiv_per_aic), chip.aivs / chip.aics);
  job.spec = spec;
}

MatrixLayout add_input(Job& job, const char* name, Axis axis, const Operand& operand, std::int64_t matrices,
                       std::int64_t outer) {
  MatrixLayout size{.rows = outer, .cols = job.spec.shape.k, .strip_width = c0_of(operand.dtype)};
  if (!job.problem.rows_run_along_k(axis)) std::swap(size.rows, size.cols);
  return add_matrices(job.tensors, name, matrices, operand, size);
}

// A group without rows gets no B. In the library, B bypasses L2 in a group with one row of tiles.
void lay_out_weights(Job& job) {
  const MatmulSpec& spec = job.spec;
  const auto is_reread = [&](std::int64_t rows) { return rows * job.stages.terms > job.tiling.block.m; };
  const std::int64_t used = spec.matrices_of_b() - std::ranges::count(spec.groups, 0);
  const std::int64_t reread = std::ranges::count_if(spec.groups, is_reread);
  Operand b = spec.b;
  b.bypasses_l2 |= job.is_grouped() && runs_library(spec) && reread < used;
  const bool is_mixed = b.bypasses_l2 && !spec.b.bypasses_l2 && reread > 0;
  job.stored[Axis::kN] = add_input(job, "b", Axis::kN, b, used - (is_mixed ? reread : 0), spec.shape.n);
  Placement usual{job.stored[Axis::kN].id};
  Placement cached{is_mixed ? add_input(job, "b_reread", Axis::kN, spec.b, reread, spec.shape.n).id : 0};
  for (const std::int64_t rows : spec.groups) {
    Placement& next = is_mixed && is_reread(rows) ? cached : usual;
    job.placements.push_back(next);
    next.index += rows > 0 ? 1 : 0;
  }
}

void lay_out_scales(Job& job) {
  const MatmulSpec& spec = job.spec;
  const Quantisation& by = spec.quantisation;
  const auto [m, n, k] = spec.shape;
  const std::int64_t matrices = spec.matrices_of_b();
  const auto add = [&](const char* name, std::int64_t count, DType dtype, std::int64_t rows, std::int64_t cols) {
    return add_matrices(job.tensors, name, count, {dtype}, {.rows = rows, .cols = cols});
  };
  if (job.stages.scaler == Scaler::kCube) {
    job.scales = {{add("a_scale", spec.batch, DType::kInt8, m, ceil_div(k, kMxBlock)),
                   add("scale", matrices, DType::kInt8, n, ceil_div(k, kMxBlock))}};
    return;
  }
  if (by.scale == Scale::kChannelToken) job.scales[Axis::kM] = add("token_scale", spec.batch, DType::kFp32, 1, m);
  if (by.scale <= Scale::kTensor) return;
  if (job.stages.scaler == Scaler::kFixpipe) {  // A factor and an offset are one word of 64 bits.
    job.scales[Axis::kN] = add("scale", matrices, DType::kInt32, 1, 2 * n);
    return;
  }
  const DType dtype = size_of(spec.a.dtype) == 2_B ? spec.a.dtype : DType::kFp32;
  const bool in_blocks = by.scale == Scale::kBlock;
  const std::int64_t rows = in_blocks ? ceil_div(k, by.block_k) : 1;
  const std::int64_t cols = in_blocks ? ceil_div(n, by.block_n) : n;
  job.scales[Axis::kN] = add("scale", matrices, dtype, rows, cols);
  if (by.zero_point) job.zero_points = add("zero_point", matrices, dtype, rows, cols);
}

void lay_out_unpacked_inputs(Job& job) {
  const MatmulSpec& spec = job.spec;
  const Unpacking unpacking = job.stages.unpacking;
  const auto unpacked = [&](Axis axis) {
    const Operand& seen = job.problem.inputs[axis];
    return Operand{seen.dtype, seen.format, seen.transpose};
  };
  job.inputs = job.stored;
  if (spec.a.dtype != job.stages.cube_dtype)
    job.inputs[Axis::kM] =
        add_input(job, "a_unpacked", Axis::kM, unpacked(Axis::kM), spec.batch, spec.shape.m * job.stages.terms);
  if (spec.b.dtype == job.stages.cube_dtype) return;
  if (unpacking == Unpacking::kWidenIntoL1) {  // It is never in GM.
    job.inputs[Axis::kN] = {.element = size_of(job.stages.cube_dtype)};
    return;
  }
  const bool in_panels = unpacking == Unpacking::kWidenThroughGm;
  job.inputs[Axis::kN] = add_input(job, "b_unpacked", Axis::kN, unpacked(Axis::kN),
                                   in_panels ? kPanelSlots * job.tiling.cores : spec.matrices_of_b(),
                                   in_panels ? job.tiling.block.n : spec.shape.n);
}

void plan_handover(Job& job, const Platform& chip, const Findings& findings) {
  const Mnk& base = job.tiling.base;
  const std::int64_t terms = job.stages.terms;
  for (const std::int64_t rows : {base.m, job.tiling.block.m, job.problem.round_shape().m}) {
    if (rows % terms == 0 || rows >= job.problem.shape.m) continue;
    findings.refuse("tiling.single_core",
                    fmt::format("each row of A becomes {} terms, which must stay in one tile", terms),
                    fmt::format("Use an m that is a multiple of {}", terms));
  }
  job.lands_in_ub = chip.can_move(Buffer::kL0C, Buffer::kUb);
  job.slots = 2;
  if (band_rows_that_fit(job) < kFractalRows) job.slots = 1;
  if (band_rows_that_fit(job) < kFractalRows) job.lands_in_ub = false;
  if (!job.lands_in_ub) {
    job.slots = job.is_grouped() ? 4 : 2;
    job.sums = add_matrices(job.tensors, "sums", job.tiling.cores * job.slots, {accumulator_for(job.problem.dtype())},
                            {.rows = base.m, .cols = base.n});
  }
  job.band_rows = band_rows_that_fit(job);
  if (job.band_rows <= 0)
    findings.refuse("tiling.base", "UB is too small for the AIVs to scale such a tile", "Use a smaller one");
}

std::int64_t estimate_staged_instructions(const Job& job) {
  const auto real = [](std::int64_t count) { return static_cast<double>(count); };
  const Mnk& base = job.tiling.base;
  const auto [m, n, k] = job.spec.shape;
  const double tiles =
      (real(job.spec.batch * ceil_div(m * job.stages.terms, base.m)) + real(std::ssize(job.spec.groups))) *
      real(ceil_div(n, base.n));
  const double bands = job.band_rows > 0 ? real(job.slices() * ceil_div(base.m, job.band_rows)) : 0;
  const double unpacked =
      job.stages.unpacking == Unpacking::kNone ? 0 : real(job.spec.matrices_of_b()) * real(n) * real(k) / 400;
  return static_cast<std::int64_t>(
      std::min(tiles * (24 + 12 * real(ceil_div(k, base.k)) + 24 * bands) + unpacked, 1e18));
}

}  // namespace

Job resolve_job(MatmulSpec& spec, const Platform& chip, Findings& findings) {
  Job job;
  (runs_library(spec) ? follow_library : follow_template)(job, spec, chip, findings);
  job.stages = stages_of(spec, chip);
  job.k_slice = job.stages.k_slice;
  job.has_bias_per_batch = job.is_grouped();
  job.has_vector_registers = chip.has_vector_registers;
  if (job.stages.uses_aivs()) job.mixed_start_up = chip.cost("quantised_mixed_start_up_cycles");
  if (job.stages.terms > 1) job.split_start_up = chip.cost("split_a_start_up_cycles");
  job.per_piece = chip.cost("quantised_piece_cycles");
  if (job.is_grouped()) job.per_group = chip.cost("grouped_group_cycles");
  if (!job.stages.uses_aivs()) job.lanes = 0;
  if (job.lanes > 0 && chip.buffer_size[Buffer::kUb] < 32_KiB)
    findings.refuse("chip", "its UB is too small for the AIVs' part of a quantised product", "Give it 32 KiB at least");

  job.stored[Axis::kM] = add_input(job, "a", Axis::kM, job.spec.a, spec.batch, spec.shape.m);
  lay_out_weights(job);
  job.c = add_matrices(job.tensors, "c", spec.batch, spec.c,
                       {.rows = spec.shape.m, .cols = spec.shape.n, .strip_width = kFractalRows});
  if (spec.bias)
    job.bias = add_matrices(job.tensors, "bias", job.is_grouped() ? spec.matrices_of_b() : 1, {*spec.bias},
                            {.rows = 1, .cols = spec.shape.n});
  lay_out_scales(job);
  lay_out_unpacked_inputs(job);
  if (job.stages.scaler == Scaler::kAivs) plan_handover(job, chip, findings);
  return job;
}

Workload workload_of(Job job) {
  Workload workload{.tensors = job.tensors, .estimated_instructions = estimate_staged_instructions(job)};
  const auto shared = std::make_shared<const Job>(std::move(job));
  for (const CoreId& core : core_groups(shared->tiling.cores, shared->lanes)) {
    workload.programs.push_back({core, [shared, core](InstructionSink& sink) {
                                   core.kind == CoreKind::kAic ? run_blocks(*shared, core.index, sink)
                                                               : run_aiv(*shared, core, sink);
                                 }});
  }
  return workload;
}

}  // namespace cubesim::staged
