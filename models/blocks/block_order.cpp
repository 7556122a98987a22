#include "models/blocks/block_order.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace cubesim {
namespace {

// The size of the last part when `length` is cut into parts of `part`.
std::int64_t last_part(std::int64_t length, std::int64_t part) { return length % part == 0 ? part : length % part; }

// The optimizer counts 2 B for every element, and has the same budget on every chip.
bool fits_optimizer_budget(std::int64_t m, std::int64_t n, std::int64_t k) {
  return 2 * (m * k + k * n + m * n) <= (100_MiB).count;
}

}  // namespace

GridPoint swizzled_point(std::int64_t task, GridPoint grid, const Swizzle& swizzle) {
  if (swizzle.direction == 1) {
    const GridPoint mirrored = swizzled_point(task, {grid.n, grid.m}, {swizzle.offset, 0});
    return {mirrored.n, mirrored.m};
  }
  const std::int64_t offset = std::min(swizzle.offset, grid.m);
  const std::int64_t band = task / (offset * grid.n);
  const std::int64_t inside = task % (offset * grid.n);
  const std::int64_t height = std::min(offset, grid.m - band * offset);
  const std::int64_t column = inside / height;
  return {band * offset + inside % height, band % 2 == 0 ? column : grid.n - 1 - column};
}

GridPoint diagonal_point(std::int64_t task, GridPoint grid, GridPoint l2_block) {
  const GridPoint full{std::min(l2_block.m, grid.m), std::min(l2_block.n, grid.n)};
  const std::int64_t row = task / (full.m * grid.n);
  const std::int64_t height = std::min(full.m, grid.m - row * full.m);
  const std::int64_t in_row = task % (full.m * grid.n);
  const std::int64_t column = in_row / (height * full.n);
  const std::int64_t width = std::min(full.n, grid.n - column * full.n);
  const std::int64_t inside = in_row - column * full.n * height;
  return {row * full.m + inside % height, column * full.n + (inside + inside / std::lcm(height, width)) % width};
}

GridPoint optimizer_l2_block(const Mnk& shape, const Mnk& tile, std::int64_t callers) {
  const GridPoint grid{ceil_div(shape.m, tile.m), ceil_div(shape.n, tile.n)};
  GridPoint best = grid;
  if (fits_optimizer_budget(shape.m, shape.n, shape.k) || (grid.m < 4 && grid.n < 4)) return best;
  const bool wide = tile.n > tile.m;
  GridPoint least_sharing{std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::max()};
  for (std::int64_t i = std::min(callers, wide ? grid.n : grid.m); i >= 4; --i) {
    for (std::int64_t j = std::min(callers, wide ? grid.m : grid.n); j >= (wide ? 4 : 8); --j) {
      if (!fits_optimizer_budget(j * tile.m, i * tile.n, shape.k)) continue;
      const GridPoint block = wide ? GridPoint{j, i} : GridPoint{i, j};
      const GridPoint sharing{ceil_div(callers, last_part(grid.m, block.m)),
                              ceil_div(callers, last_part(grid.n, block.n))};
      if (sharing.m > least_sharing.m || sharing.n > least_sharing.n) continue;
      least_sharing = sharing;
      best = block;
    }
  }
  return best;
}

BlockOrder::BlockOrder(const TilingProblem& problem, const CubeTiling& tiling, std::optional<Swizzle> swizzle)
    : shape_(problem.shape),
      round_shape_(problem.round_shape()),
      block_(tiling.block),
      rounds_{ceil_div(shape_.m, round_shape_.m), ceil_div(shape_.n, round_shape_.n)},
      batch_(problem.batch),
      callers_(tiling.cores * problem.callers_per_aic),
      blocks_per_round_(blocks_per_round(problem, tiling.block)),
      n_first_(problem.shared_input == Axis::kM),  // Neighbours must have the shared input in common.
      swizzle_(swizzle) {
  const L2Tiling& l2 = problem.l2_tiling;
  if (l2.form == L2Tiling::Form::kOptimizer) l2_block_ = optimizer_l2_block(shape_, block_, callers_);
  if (l2.form == L2Tiling::Form::kBlock) l2_block_ = {l2.along_m, l2.along_n};
}

GridPoint BlockOrder::point_at(std::int64_t task, GridPoint grid) const {
  if (l2_block_) return diagonal_point(task, grid, *l2_block_);
  if (swizzle_) return swizzled_point(task, grid, *swizzle_);
  return n_first_ ? GridPoint{task / grid.n, task % grid.n} : GridPoint{task % grid.m, task / grid.m};
}

std::optional<Block> BlockOrder::block_at(std::int64_t round, std::int64_t task) const {
  const Extent rows = Extent{0, shape_.m}.piece(round % rounds_.m, round_shape_.m);
  const Extent columns = Extent{0, shape_.n}.piece(round / rounds_.m, round_shape_.n);
  const GridPoint grid{ceil_div(rows.size, block_.m), ceil_div(columns.size, block_.n)};
  const std::int64_t slices = ceil_div(shape_.k, block_.k);
  const std::int64_t layer = task / (grid.m * grid.n);
  if (layer >= slices * batch_) return std::nullopt;
  const GridPoint point = point_at(task % (grid.m * grid.n), grid);
  return Block{layer / slices,
               {{rows.piece(point.m, block_.m), columns.piece(point.n, block_.n)}},
               Extent{0, shape_.k}.piece(layer % slices, block_.k)};
}

std::optional<Block> BlockOrder::Cursor::next() {
  for (; round_ < order_->rounds(); ++round_, task_ = caller_) {
    if (const std::optional<Block> block = order_->block_at(round_, task_)) {
      task_ += order_->callers_;
      return block;
    }
  }
  return std::nullopt;
}

}  // namespace cubesim
