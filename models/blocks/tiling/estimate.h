// A rough time for a split of the product: good enough to rank splits, and never reported.
#pragma once

#include "models/blocks/tiling/split.h"

namespace cubesim {

// The busiest caller's time, with the callers taking the blocks of one round in turn.
Cycles estimated_time(const TilingProblem& problem, const Split& split, std::int64_t callers);

}  // namespace cubesim
