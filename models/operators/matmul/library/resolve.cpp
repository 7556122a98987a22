// From the library's choice to a job, and back into the scenario's keys.
#include <algorithm>
#include <utility>

#include "models/blocks/tiling/check.h"
#include "models/operators/matmul/library/library_job.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/software.h"
#include "models/operators/matmul/tensors.h"

namespace cubesim::library {
namespace {

Choice choose_for(const TilingProblem& problem, const MatmulSpec& spec, const Platform& chip) {
  if (spec.is_staged())
    return choose_staged_kernel(problem, spec, stages_of(spec, chip), chip.value("library_slides_window") != 0);
  if (chip.value("library_slides_window") == 0)
    return choose_among_l2_kernels(problem, chip.value("library_has_strips") != 0);
  return choose_among_window_kernels(problem, chip.can_move(Buffer::kL0C, Buffer::kUb) && chip.aivs == 2 * chip.aics);
}

bool has_l2_blocks(const Job& job) {
  const std::optional<GridPoint>& block = job.choice.l2_block;
  return block && block->m * block->n < tile_count(job.problem, job.tiling.block.m, job.tiling.block.n);
}

Tiling chosen_tiling(const Choice& choice) {
  Tiling keys = as_keys(choice.tiling);
  if (choice.kernel == LibraryKernel::kSingleCoreSplitK)
    keys.single_core = {choice.core_share.m, choice.core_share.n, choice.tiling.block.k};
  return keys;
}

Schedule chosen_schedule(const Job& job) {
  Schedule schedule{.template_name = std::string(kLibraryTemplate), .unit_flag = job.uses_unit_flag};
  if (const std::optional<GridPoint>& block = job.choice.l2_block; block && has_l2_blocks(job))
    schedule.l2_tiling = {L2Tiling::Form::kBlock, block->m, block->n};
  if (job.choice.rounds.form != L2Tiling::Form::kOff) schedule.l2_tiling = job.choice.rounds;
  schedule.k_stagger = job.staggers_k;
  schedule.split_tail = job.choice.dealing.tail_parts != GridPoint{1, 1};
  schedule.library_kernel = job.choice.kernel;
  return schedule;
}

// A key that says what the library chose anyway, as those of a result do, misleads nobody.
void warn_of_overruled_keys(const MatmulSpec& given, const MatmulSpec& chosen, Findings& findings) {
  const auto is_overruled = [&]<typename Section>(Section MatmulSpec::*section, auto Section::*key) {
    return given.*section.*key != Section{}.*key && given.*section.*key != chosen.*section.*key;
  };
  const auto any_overruled = [&](auto... keys) { return (is_overruled(&MatmulSpec::tiling, keys) || ...); };
  if (any_overruled(&Tiling::single_core, &Tiling::base, &Tiling::step_m, &Tiling::step_n, &Tiling::step_ka,
                    &Tiling::step_kb, &Tiling::depth_a1, &Tiling::depth_b1, &Tiling::db_l0a, &Tiling::db_l0b,
                    &Tiling::db_l0c, &Tiling::iterate_order))
    findings.inert("tiling", "the library chooses its own, and reads only cores");
  const auto check = [&](const std::string& name, auto key) {
    if (is_overruled(&MatmulSpec::schedule, key))
      findings.inert("schedule." + name, "the library makes its own choice");
  };
  check("mode", &Schedule::mode);
  check("aiv_per_aic", &Schedule::aiv_per_aic);
  check("ibshare", &Schedule::ibshare);
  check("iterate", &Schedule::iterate);
  check("async", &Schedule::async);
  check("message_buffer", &Schedule::message_buffer);
  check("k_stagger", &Schedule::k_stagger);
  check("l2_tiling", &Schedule::l2_tiling);
  check("swizzle", &Schedule::swizzle);
  check("split_tail", &Schedule::split_tail);
  check("unit_flag", &Schedule::unit_flag);
  check("constant_tiling", &Schedule::constant_tiling);
  check("preload", &Schedule::preload);
  check("library_kernel", &Schedule::library_kernel);
}

void lay_out_operands(Job& job, const TilingProblem& given, Cycles per_piece) {
  TensorList list(given);
  job.stored = job.inputs = list.inputs;
  job.reduction.c = list.c;
  job.bias = list.bias;
  for (const Axis axis : kAxes) {
    if (!job.choice.repacks[axis]) continue;
    job.inputs[axis] = list.add_input(by_axis(axis, "a_nz", "b_nz"), axis, {given.dtype(), Format::kNz});
    job.repackings.push_back({job.stored[axis], job.inputs[axis], given.dtype(), given.batch,
                              repacked_piece(given, axis, job.tiling.cores * job.lanes), per_piece});
  }
  job.tensors = std::move(list.tensors);
}

void plan_handovers(Job& job) {
  const TilingProblem& problem = job.problem;
  const CubeTiling& tiling = job.tiling;
  ReductionPlan& reduction = job.reduction;
  const auto use_workspace = [&](std::int64_t matrices, const Mnk& size, Bytes row_unit, std::int64_t in_flight) {
    const Operand sums{.dtype = reduction.summed,
                       .pitch = round_up(size.n, row_unit.count / size_of(reduction.summed).count)};
    reduction.workspace = add_matrices(job.tensors, "partial_sums", matrices, sums, {.rows = size.m, .cols = size.n});
    job.has_workspace = true;
    job.in_flight = in_flight;
  };
  switch (job.choice.kernel) {
    case LibraryKernel::kAInStrips:
    case LibraryKernel::kSingleCoreSplitK:
      if (tiling.block.k < problem.shape.k && reduction.summed != reduction.result)
        use_workspace(1, problem.shape, 256_B, 8);
      return;
    case LibraryKernel::kDeterministicSplitK:
      use_workspace(2 * tiling.cores, tiling.block, 32_B, 2);
      job.aivs_meet = true;
      reduction.fetches_copies_together = false;
      return;
    case LibraryKernel::kStreamK:
      use_workspace(tiling.cores, tiling.base, 32_B, 1);
      job.aivs_meet = true;
      return;
    case LibraryKernel::kUnalignedOutput:
      reduction.summed = reduction.result;
      job.lands_in_ub = job.choice.dealing.slides_window;
      if (!job.lands_in_ub) return use_workspace(2 * tiling.cores, tiling.block, 512_B, 2);
      job.in_flight = size_of(reduction.result) * round_up(tiling.base.n, 32) * tiling.base.m <= reduction.ub ? 2 : 1;
      return;
    default:
      return;
  }
}

BlockOrder order_of_tiles(const Job& job) {
  TilingProblem problem = job.problem;
  problem.l2_tiling = job.choice.rounds;
  if (const std::optional<GridPoint>& block = job.choice.l2_block)
    problem.l2_tiling = {L2Tiling::Form::kBlock, block->m, block->n};
  CubeTiling tiling = job.tiling;
  tiling.block.k = problem.shape.k;
  return {problem, tiling, job.choice.dealing};
}

}  // namespace

Job resolve_job(MatmulSpec& spec, const Platform& chip, Findings& findings) {
  check_operands(spec, chip, findings);
  if (spec.schedule.epilogue != Epilogue::kNone) {
    findings.refuse("schedule.epilogue", "the library's Matmul has no epilogue; it would be an operator of its own",
                    "Drop it, or use another template");
  }
  if (spec.is_staged()) settle_staged_schedule(spec, chip, findings);
  TilingProblem problem = tiling_problem(spec, chip);
  problem.l2_tiling = {};
  check_given_tiling(problem, {.cores = spec.tiling.cores}, findings.source());
  Job job;
  job.choice = choose_for(problem, spec, chip);
  const bool has_too_few_cores = spec.tiling.cores && spec.tiling.cores < job.choice.tiling.cores;
  if (has_too_few_cores) {
    problem.aics = *spec.tiling.cores;
    job.choice = choose_for(problem, spec, chip);
  }
  for (const Axis axis : kAxes) problem.inputs[axis].bypasses_l2 |= job.choice.bypasses_l2[axis];
  job.problem = as_repacked(problem, job.choice.repacks);
  if (const std::optional<Buffer> buffer = overflowed_buffer(job.choice.tiling, job.problem)) {
    findings.refuse("schedule.template", "none of the library's tilings fits " + std::string(name_of(*buffer)),
                    "Give the chip a larger one");
  }
  job.tiling = clipped(job.choice.tiling, job.problem);
  job.resident_input = job.choice.resident_input;
  const bool goes_through_gm =
      stages_of(spec, chip).scaler == Scaler::kAivs && !chip.can_move(Buffer::kL0C, Buffer::kUb);
  job.uses_unit_flag = job.tiling.l0c_buffers == 1 && !goes_through_gm;
  job.staggers_k = job.choice.staggers_k;
  job.has_tile_loads = chip.has_tile_loads;
  job.longest_stride = chip.nd_to_nz_longest_stride;
  job.costs = scalar_costs(chip, kLibraryTemplate);
  job.blocks = order_of_tiles(job);
  job.lanes = chip.aivs / chip.aics;
  job.reduction = {.summed = accumulator_for(problem.dtype()),
                   .result = problem.c.dtype,
                   .ub = chip.buffer_size[Buffer::kUb],
                   .per_piece = chip.cost("epilogue_tile_cycles")};
  if (!spec.is_staged()) {
    lay_out_operands(job, problem, job.reduction.per_piece);
    plan_handovers(job);
    if (job.repackings.empty() && !job.has_workspace && !job.lands_in_ub) job.lanes = 0;
  }

  MatmulSpec chosen = spec;
  chosen.tiling = chosen_tiling(job.choice);
  if (has_too_few_cores) chosen.tiling.cores = problem.aics;  // It is what the choice followed from.
  chosen.schedule = chosen_schedule(job);
  warn_of_overruled_keys(spec, chosen, findings);
  spec = chosen;
  return job;
}

}  // namespace cubesim::library
