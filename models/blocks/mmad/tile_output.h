// Where a finished tile goes, which is up to the family and not to the loop.
#pragma once

#include "models/blocks/tile_walk.h"

namespace cubesim {

class TileOutput {
 public:
  virtual ~TileOutput() = default;
  virtual void before_tile() {}
  virtual void store(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) = 0;
};

}  // namespace cubesim
