#include "models/blocks/mmad/library_loop.h"

namespace cubesim {

std::int64_t library_load_count(const TileLoad& load) {
  const MmadPlan& plan = load.plan;
  const std::int64_t c0 = c0_of(plan.problem.dtype());
  if (!plan.problem.rows_run_along_k(load.axis)) {
    if (c0 <= kFractalRows) return 1;
    return ceil_div(!plan.has_tile_loads && load.axis == Axis::kM ? load.outer : load.k, c0);
  }
  const bool chunk_is_wider = plan.problem.staging == Staging::kChunks && plan.tiling.inputs[Axis::kN].step > 1;
  if (plan.has_tile_loads || load.axis == Axis::kM || !chunk_is_wider) return 1;
  return std::min(ceil_div(load.k, c0), ceil_div(load.outer, kFractalRows));
}

}  // namespace cubesim
