#include <algorithm>
#include <utility>

#include "models/blocks/tiling/check.h"
#include "models/blocks/tiling/complete.h"
#include "models/operators/matmul/matmul.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/template.h"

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

// The given tiling, completed and checked, on no more cores than it has blocks for.
CubeTiling stated_tiling(const MatmulJob& job, Tiling given, const SourceMap& source) {
  const TilingProblem& problem = job.problem;
  check_given_tiling(problem, given, source);
  // The library checks that two tiles fit L0C even when the unit flag leaves one unused.
  const bool has_one_l0c_buffer = problem.staging == Staging::kPairedChunks
                                      ? job.is_a2 || job.unit_flag()  //
                                      : !job.kind->is_library && job.schedule.unit_flag.value_or(true);
  if (has_one_l0c_buffer) given.db_l0c.reset();
  CubeTiling tiling = complete_tiling(problem, given);
  check_tiling(problem, tiling, source);
  tiling.cores = std::min(tiling.cores, ceil_div(blocks_per_round(problem, tiling.block), problem.callers_per_aic));
  return tiling;
}

}  // namespace

MatmulJob resolve_matmul(MatmulSpec& spec, const Chip& chip, Findings& findings) {
  check_operands(spec, chip, findings);
  MatmulJob job{.schedule = spec.schedule,
                .is_a2 = chip.architecture != "950",
                .messaging = chip.messaging,
                .epilogue_per_piece = chip.epilogue_per_tile};
  settle_mode(job, chip, findings);
  job.costs = chip.*(job.schedule.constant_tiling ? job.kind->constant_costs : job.kind->costs);
  job.problem = scheduled_problem(spec, chip, job);

  const CubeTiling stated = stated_tiling(job, spec.tiling, findings.source());
  job.tiling = clipped(stated, job.problem);
  const bool swizzles = job.problem.staging == Staging::kPairedChunks;
  job.blocks = BlockOrder(job.problem, job.tiling,
                          swizzles ? std::optional(job.schedule.swizzle.value_or(Swizzle{})) : std::nullopt);

  job.kind->settle(job, spec.tiling, findings);
  settle_toggles(job, spec.tiling, stated, findings);
  settle_vector_path(job, chip, findings);

  const Tiling given = std::exchange(spec.tiling, as_keys(stated));
  if (job.problem.staging == Staging::kBaseTiles) {  // Norm does not read these, so they stay as they were written.
    if (given.step_ka) spec.tiling.step_ka = given.step_ka;
    if (given.step_kb) spec.tiling.step_kb = given.step_kb;
  }
  spec.schedule.template_name = job.schedule.template_name;
  spec.schedule.unit_flag = job.schedule.unit_flag;
  return job;
}

}  // namespace cubesim
