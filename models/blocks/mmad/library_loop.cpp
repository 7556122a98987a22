#include "models/blocks/mmad/library_loop.h"

namespace cubesim {

std::int64_t library_load_count(const TileLoad& load) {
  const MatmulJob& job = load.job;
  const std::int64_t c0 = c0_of(job.problem.dtype());
  if (!job.problem.rows_run_along_k(load.axis)) {
    if (c0 <= kFractalRows) return 1;
    return ceil_div(job.is_a2 && load.axis == Axis::kM ? load.outer : load.k, c0);
  }
  const bool chunk_is_wider = job.problem.staging == Staging::kChunks && job.tiling.inputs[Axis::kN].step > 1;
  if (!job.is_a2 || load.axis == Axis::kM || !chunk_is_wider) return 1;
  return std::min(ceil_div(load.k, c0), ceil_div(load.outer, kFractalRows));
}

void settle_library_rules(MatmulJob& job, Findings& findings) {
  if (job.splits_k() && job.problem.bias) {
    findings.refuse("tiling.single_core", "the Matmul API refuses split-K with a bias",
                    "Set its k to " + std::to_string(job.problem.shape.k) + ", or drop the bias");
  }
  if (job.schedule.preload == Preload::kNextBlock) {
    findings.refuse("schedule.preload", "true loads for the next block, which only catlass and basic can do",
                    "With mdl, use m or n");
  }
}

}  // namespace cubesim
