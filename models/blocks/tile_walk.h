// The base tiles of one block, in the order in which they are computed.
#pragma once

#include <algorithm>

#include "models/blocks/block_order.h"

namespace cubesim {

struct Tile : Block {
  PerAxis<std::int64_t> index{};  // Its row and column among the block's tiles.
};

// Order m: for each group of step_n tile columns, for every tile row, for each column of the group. Order n mirrors it.
class TileWalk {
 public:
  TileWalk(const CubeTiling& tiling, const Block& block)
      : block_(block),
        base_(tiling.base),
        swept_(tiling.order),
        grouped_(other(tiling.order)),
        group_size_(tiling.inputs[grouped_].step),
        count_{{ceil_div(block.extent[Axis::kM].size, base_.m), ceil_div(block.extent[Axis::kN].size, base_.n)}} {}

  [[nodiscard]] std::int64_t size() const { return count_[Axis::kM] * count_[Axis::kN]; }

  std::optional<Tile> next() {
    if (group_begin_ >= count_[grouped_]) return std::nullopt;
    Tile tile{block_, index_};
    for (const Axis axis : kAxes) tile.extent[axis] = block_.extent[axis].piece(index_[axis], along(base_, axis));
    advance();
    return tile;
  }

 private:
  void advance() {
    if (++index_[grouped_] < std::min(group_begin_ + group_size_, count_[grouped_])) return;
    if (++index_[swept_] == count_[swept_]) {
      index_[swept_] = 0;
      group_begin_ += group_size_;
    }
    index_[grouped_] = group_begin_;
  }

  Block block_;
  Mnk base_;
  Axis swept_;
  Axis grouped_;
  std::int64_t group_size_;
  PerAxis<std::int64_t> count_;
  PerAxis<std::int64_t> index_{};
  std::int64_t group_begin_ = 0;
};

}  // namespace cubesim
