// Choosing the block and the base tile.
#pragma once

#include "models/tiling/cube_tiling.h"

namespace cubesim {

struct Split {
  Mnk block;
  Mnk base;
};

// For `callers` owners of blocks. Keeps `base` if there is one.
Split choose_split(const TilingProblem& problem, std::int64_t callers, const std::optional<Mnk>& base);

}  // namespace cubesim
