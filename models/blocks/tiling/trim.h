// A tiling as it should be written down, with nothing larger than its use.
#pragma once

#include "models/blocks/tiling/cube_tiling.h"

namespace cubesim {

// What the template's own code needs a base tile's sizes to be multiples of. CATLASS wants 32 B along every axis.
Mnk tile_granule(const TilingProblem& problem);

// No larger than the block needs.
Mnk trimmed_base(const TilingProblem& problem, const Mnk& base, const Mnk& block);

// Clipped, with no base tile larger than the block and no depth that is never filled. Trimming it again changes
// nothing.
CubeTiling trimmed(CubeTiling tiling, const TilingProblem& problem);

// The step along K that the host tiler writes beside a depth: two chunks if the depth is even, and else one.
std::int64_t step_k_for_depth(std::int64_t depth, std::int64_t step);

// MDL's rule that one input's count of chunks along K divides the other's.
bool chunk_counts_divide(std::int64_t k_steps, std::int64_t step_ka, std::int64_t step_kb);

}  // namespace cubesim
