// Which blocks of the product each caller computes, and in what order. A caller is an AIC, or under KFC an AIV.
#pragma once

#include <optional>

#include "models/blocks/matrix_layout.h"
#include "models/blocks/tiling/cube_tiling.h"

namespace cubesim {

struct Block {
  std::int64_t batch = 0;
  PerAxis<Extent> extent{};
  Extent k;
};

// A place in a grid of blocks, or the size of the grid.
struct GridPoint {
  std::int64_t m = 0;
  std::int64_t n = 0;

  bool operator==(const GridPoint&) const = default;
};

// CATLASS's order: bands of `offset` rows, walked column by column, and every second band backwards.
GridPoint swizzled_point(std::int64_t task, GridPoint grid, const Swizzle& swizzle);
// L2CacheOptimizer's order: L2 block by L2 block, and along diagonals inside each.
GridPoint diagonal_point(std::int64_t task, GridPoint grid, GridPoint l2_block);
// The L2 block that L2CacheOptimizer picks, in tiles.
GridPoint optimizer_l2_block(const Mnk& shape, const Mnk& tile, std::int64_t callers);

class BlockOrder {
 public:
  BlockOrder() = default;
  // `tiling` is clipped. CATLASS always has a swizzle.
  BlockOrder(const TilingProblem& problem, const CubeTiling& tiling, std::optional<Swizzle> swizzle);

  // One caller's blocks.
  class Cursor {
   public:
    Cursor(const BlockOrder& order, std::int64_t caller) : order_(&order), caller_(caller), task_(caller) {}
    std::optional<Block> next();

   private:
    const BlockOrder* order_;
    std::int64_t caller_;
    std::int64_t round_ = 0;
    std::int64_t task_;
  };

  [[nodiscard]] Cursor blocks_of(std::int64_t caller) const { return {*this, caller}; }
  [[nodiscard]] std::int64_t rounds() const { return rounds_.m * rounds_.n; }
  // The most blocks that any caller has.
  [[nodiscard]] std::int64_t most_blocks() const { return rounds() * ceil_div(blocks_per_round_, callers_); }
  [[nodiscard]] std::optional<GridPoint> l2_block() const { return l2_block_; }

 private:
  [[nodiscard]] std::optional<Block> block_at(std::int64_t round, std::int64_t task) const;
  [[nodiscard]] GridPoint point_at(std::int64_t task, GridPoint grid) const;

  Mnk shape_, round_shape_, block_;
  GridPoint rounds_;
  std::int64_t batch_ = 1;
  std::int64_t callers_ = 1;
  std::int64_t blocks_per_round_ = 0;
  bool n_first_ = false;
  std::optional<Swizzle> swizzle_;
  std::optional<GridPoint> l2_block_;
};

}  // namespace cubesim
