#include <algorithm>
#include <utility>

#include "models/blocks/tiling/check.h"
#include "models/blocks/tiling/complete.h"
#include "models/operators/matmul/matmul_job.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/software.h"
#include "models/operators/matmul/staged/staged_job.h"
#include "models/operators/matmul/stages.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {
namespace {

TilingProblem scheduled_problem(const MatmulSpec& spec, const Chip& chip, const MatmulJob& job) {
  const Schedule& schedule = job.schedule;
  TilingProblem problem = tiling_problem(spec, chip);
  problem.staging = job.kind->staging;
  if (schedule.mode == Mode::kKfc && schedule.ibshare != IbShare::kAb) problem.callers_per_aic = job.lanes;
  if (schedule.ibshare == IbShare::kA) problem.shared_input = Axis::kM;
  if (schedule.ibshare == IbShare::kB) problem.shared_input = Axis::kN;
  if (problem.staging == Staging::kChunks) problem.preloaded_input = preloaded_axis(schedule.preload);
  return problem;
}

// The given tiling, completed and checked.
CubeTiling stated_tiling(const MatmulJob& job, Tiling given, const Platform& chip, const SourceMap& source) {
  const TilingProblem& problem = job.problem;
  check_given_tiling(problem, given, source);
  // The library checks that two tiles fit L0C even when the unit flag leaves one unused.
  const bool has_one_l0c_buffer = problem.staging == Staging::kPairedChunks
                                      ? chip.value("catlass_l0c_buffers") == 1 || job.unit_flag()  //
                                      : !job.kind->is_library && job.schedule.unit_flag.value_or(true);
  if (has_one_l0c_buffer) given.db_l0c.reset();
  CubeTiling tiling = complete_tiling(problem, given);
  check_tiling(problem, tiling, source);
  return tiling;
}

// Leaves the tiling with no more cores than there is work for.
Dealing settle_dealing(MatmulJob& job, CubeTiling& tiling, Findings& findings) {
  const TilingProblem& problem = job.problem;
  Dealing dealing;
  if (problem.staging == Staging::kPairedChunks) dealing.swizzle = job.schedule.swizzle.value_or(Swizzle{});
  if (job.schedule.split_tail) {
    dealing.tail_parts = tail_parts(problem, clipped(tiling, problem).block, tiling.cores * problem.callers_per_aic);
    job.schedule.split_tail = dealing.tail_parts != GridPoint{1, 1};
    if (!job.schedule.split_tail)
      findings.inert("schedule.split_tail",
                     "the last round has work for over half the cores, or its blocks are too small to cut");
  }
  const std::int64_t tasks = blocks_per_round(problem, tiling.block) * dealing.tail_parts.m * dealing.tail_parts.n;
  tiling.cores = std::min(tiling.cores, ceil_div(tasks, problem.callers_per_aic));
  return dealing;
}

void settle_split_k(MatmulJob& job, const Chip& chip) {
  if (!job.splits_k() || job.schedule.mode != Mode::kCubeOnly) return;
  job.lanes = std::min(static_cast<int>(job.schedule.aiv_per_aic), chip.aivs / chip.aics);
  job.uses_workspace = job.reduces_slices();
}

}  // namespace

MatmulJob resolve_matmul(MatmulSpec& spec, const Platform& chip, Findings& findings) {
  check_operands(spec, chip, findings);
  if (spec.is_staged()) settle_staged_schedule(spec, chip, findings);
  MatmulJob job;
  job.schedule = spec.schedule;
  job.has_tile_loads = chip.has_tile_loads;
  job.longest_stride = chip.nd_to_nz_longest_stride;
  job.has_vector_registers = chip.has_vector_registers;
  job.has_message_buffer = chip.has_message_buffer;
  settle_mode(job, chip, findings);
  price_software(job, chip);
  job.problem = scheduled_problem(spec, chip, job);

  CubeTiling stated = stated_tiling(job, spec.tiling, chip, findings.source());
  const Dealing dealing = settle_dealing(job, stated, findings);
  job.tiling = clipped(stated, job.problem);
  job.blocks = BlockOrder(job.problem, job.tiling, dealing);

  job.kind->settle(job, spec.tiling, findings);
  settle_toggles(job, spec.tiling, stated, findings);
  settle_vector_path(job, chip, findings);
  settle_split_k(job, chip);
  job.staggers_k = job.schedule.k_stagger;
  job.uses_unit_flag = job.unit_flag();
  job.preload = job.schedule.preload;

  const Tiling given = std::exchange(spec.tiling, as_keys(stated));
  if (job.problem.staging == Staging::kBaseTiles) {  // Norm does not read these, so they stay as they were written.
    if (given.step_ka) spec.tiling.step_ka = given.step_ka;
    if (given.step_kb) spec.tiling.step_kb = given.step_kb;
  }
  spec.schedule.template_name = job.schedule.template_name;
  spec.schedule.unit_flag = job.schedule.unit_flag;
  spec.schedule.library_kernel.reset();
  return job;
}

std::optional<MatmulJob> accepted_job(MatmulSpec& spec, const Platform& chip) {
  if (runs_library(spec)) return std::nullopt;
  const SourceMap nowhere;
  std::vector<std::string> ignored;
  Findings findings(nowhere, ignored);
  try {
    if (spec.is_staged()) staged::resolve_job(spec, chip, findings);  // The AIVs have rules too.
    return resolve_matmul(spec, chip, findings);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace cubesim
