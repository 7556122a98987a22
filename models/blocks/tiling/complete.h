// Filling in what a tiling leaves out.
#pragma once

#include "models/blocks/tiling/cube_tiling.h"

namespace cubesim {

// Keeps every given key that the template can honour, and chooses the rest so that it fits the buffers if anything
// does. The result is not checked.
CubeTiling complete_tiling(const TilingProblem& problem, const Tiling& given);

// The next smaller base tile that takes less of `buffer`; the same one if there is none.
Mnk smaller_base(const TilingProblem& problem, Mnk base, Buffer buffer);

}  // namespace cubesim
