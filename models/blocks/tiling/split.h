// Choosing the block and the base tile.
#pragma once

#include <vector>

#include "models/blocks/tiling/cube_tiling.h"

namespace cubesim {

struct Split {
  Mnk block;
  Mnk base;
};

// The ways to give each caller one block, as parts along M and N. None has room for another row or column.
std::vector<Mnk> caller_grids(const TilingProblem& problem, std::int64_t callers);
// The smallest block of whole `unit`s with which the grid covers the shape.
Mnk grid_block(const Mnk& shape, const Mnk& grid, const Mnk& unit);
// The default base tile, cut down to the block, and as long in K as L0 allows.
Mnk usual_base(const TilingProblem& problem, const Mnk& block);

// For `callers` owners of blocks. Keeps `base` if there is one.
Split choose_split(const TilingProblem& problem, std::int64_t callers, const std::optional<Mnk>& base);

}  // namespace cubesim
