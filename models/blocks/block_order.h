// Which blocks of the product each caller computes, and in what order. A caller is an AIC, or under KFC an AIV.
#pragma once

#include <algorithm>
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
// The sliding window: the same with bands of four rows, except that leftover rows join the last band.
GridPoint window_point(std::int64_t task, GridPoint grid);
// L2CacheOptimizer's order: L2 block by L2 block, and along diagonals inside each. If it snakes, every second row of L2
// blocks runs backwards.
GridPoint diagonal_point(std::int64_t task, GridPoint grid, GridPoint l2_block, bool snakes = false);
// The L2 block that L2CacheOptimizer picks, in tiles.
GridPoint optimizer_l2_block(const Mnk& shape, const Mnk& tile, std::int64_t callers);

// One of `sharers` runs of `count` things. The first runs are the longer ones.
constexpr Extent even_share(std::int64_t count, std::int64_t share, std::int64_t sharers) {
  const std::int64_t longer = count % sharers;
  return {count / sharers * share + std::min(share, longer), count / sharers + (share < longer ? 1 : 0)};
}

// How many parts each block of a last, partial round is cut into, along each axis but `uncut`.
GridPoint tail_parts(const TilingProblem& problem, const Mnk& block, std::int64_t callers,
                     std::optional<Axis> uncut = {});

// L2 blocks, where the problem has them, come before a window, and that before a swizzle.
struct Dealing {
  std::optional<Swizzle> swizzle;
  bool slides_window = false;
  bool snakes = false;
  bool in_runs = false;  // A caller takes neighbouring blocks, and not every n-th.
  GridPoint tail_parts{1, 1};
};

class BlockOrder {
 public:
  BlockOrder() = default;
  // `tiling` is clipped.
  BlockOrder(const TilingProblem& problem, const CubeTiling& tiling, const Dealing& dealing);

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
  // Empty past the round's last task.
  [[nodiscard]] std::optional<Block> block_at(std::int64_t round, std::int64_t task) const;

 private:
  [[nodiscard]] std::optional<Block> tail_part(Block block, std::int64_t part) const;
  [[nodiscard]] GridPoint point_at(std::int64_t task, GridPoint grid) const;

  Mnk shape_, round_shape_, block_, granule_;
  GridPoint rounds_;
  std::int64_t batch_ = 1;
  std::int64_t callers_ = 1;
  std::int64_t blocks_per_round_ = 0;
  bool n_first_ = false;
  Dealing dealing_;
  std::optional<GridPoint> l2_block_;
};

}  // namespace cubesim
