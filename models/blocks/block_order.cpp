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

GridPoint window_point(std::int64_t task, GridPoint grid) {
  const std::int64_t window = std::min<std::int64_t>(4, grid.m);
  const std::int64_t last_band = grid.m / window - 1;
  const std::int64_t band = std::min(task / (window * grid.n), last_band);
  const std::int64_t height = band == last_band ? grid.m - band * window : window;
  const std::int64_t inside = task - band * window * grid.n;
  const std::int64_t column = inside / height;
  return {band * window + inside % height, band % 2 == 0 ? column : grid.n - 1 - column};
}

GridPoint diagonal_point(std::int64_t task, GridPoint grid, GridPoint l2_block, bool snakes) {
  const GridPoint full{std::min(l2_block.m, grid.m), std::min(l2_block.n, grid.n)};
  const std::int64_t row = task / (full.m * grid.n);
  const std::int64_t height = std::min(full.m, grid.m - row * full.m);
  const std::int64_t in_row = task % (full.m * grid.n);
  const bool backwards = snakes && row % 2 == 1;
  const std::int64_t column = (backwards ? height * grid.n - 1 - in_row : in_row) / (height * full.n);
  const std::int64_t width = std::min(full.n, grid.n - column * full.n);
  const std::int64_t inside = in_row - height * (backwards ? grid.n - column * full.n - width : column * full.n);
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

GridPoint tail_parts(const TilingProblem& problem, const Mnk& block, std::int64_t callers, std::optional<Axis> uncut) {
  const std::int64_t blocks = blocks_per_round(problem, block) % callers;
  PerAxis<std::int64_t> parts{{1, 1}};
  const auto grow = [&](Axis axis) {
    const std::int64_t length = ceil_div(along(block, axis), parts[axis]);
    const bool is_short = problem.rows_run_along_k(axis) ? length == 1 : width_of(problem.dtype()) * length <= 128_B;
    if (axis == uncut || is_short || (parts[axis] + 1) * parts[other(axis)] * blocks > callers) return false;
    ++parts[axis];
    return true;
  };
  while (blocks > 0 && grow(uncut == Axis::kM ? Axis::kN : Axis::kM)) {
    if (!uncut) grow(Axis::kN);
  }
  return {parts[Axis::kM], parts[Axis::kN]};
}

BlockOrder::BlockOrder(const TilingProblem& problem, const CubeTiling& tiling, const Dealing& dealing)
    : shape_(problem.shape),
      round_shape_(problem.round_shape()),
      block_(tiling.block),
      granule_(problem.nz_granule()),
      rounds_{ceil_div(shape_.m, round_shape_.m), ceil_div(shape_.n, round_shape_.n)},
      batch_(problem.batch),
      callers_(tiling.cores * problem.callers_per_aic),
      blocks_per_round_(blocks_per_round(problem, tiling.block)),
      n_first_(problem.shared_input == Axis::kM),  // Neighbours must have the shared input in common.
      dealing_(dealing) {
  const L2Tiling& l2 = problem.l2_tiling;
  if (l2.form == L2Tiling::Form::kOptimizer) l2_block_ = optimizer_l2_block(shape_, block_, callers_);
  if (l2.form == L2Tiling::Form::kBlock) l2_block_ = {l2.along_m, l2.along_n};
}

GridPoint BlockOrder::point_at(std::int64_t task, GridPoint grid) const {
  if (l2_block_) return diagonal_point(task, grid, *l2_block_, dealing_.snakes);
  if (dealing_.in_runs) {
    const std::int64_t place = even_share(grid.m * grid.n, task % callers_, callers_).begin + task / callers_;
    return grid.m >= grid.n ? GridPoint{place / grid.n, place % grid.n} : GridPoint{place % grid.m, place / grid.m};
  }
  if (dealing_.slides_window) return window_point(task, grid);
  if (dealing_.swizzle) return swizzled_point(task, grid, *dealing_.swizzle);
  return n_first_ ? GridPoint{task / grid.n, task % grid.n} : GridPoint{task % grid.m, task / grid.m};
}

std::optional<Block> BlockOrder::block_at(std::int64_t round, std::int64_t task) const {
  const Extent rows = Extent{0, shape_.m}.piece(round % rounds_.m, round_shape_.m);
  const Extent columns = Extent{0, shape_.n}.piece(round / rounds_.m, round_shape_.n);
  const GridPoint grid{ceil_div(rows.size, block_.m), ceil_div(columns.size, block_.n)};
  const std::int64_t slices = ceil_div(shape_.k, block_.k);
  const std::int64_t tail = grid.m * grid.n * slices * batch_ % callers_;
  const std::int64_t whole = grid.m * grid.n * slices * batch_ - tail;
  const std::int64_t parts = dealing_.tail_parts.m * dealing_.tail_parts.n;
  const bool is_cut = task >= whole && tail * parts <= callers_;
  const std::int64_t part = (task - whole) % parts;
  if (is_cut) task = whole + (task - whole) / parts;
  const std::int64_t layer = task / (grid.m * grid.n);
  if (layer >= slices * batch_) return std::nullopt;
  const GridPoint point = point_at(task % (grid.m * grid.n), grid);
  const Block block{layer / slices,
                    {{rows.piece(point.m, block_.m), columns.piece(point.n, block_.n)}},
                    Extent{0, shape_.k}.piece(layer % slices, block_.k)};
  return is_cut ? tail_part(block, part) : block;
}

std::optional<Block> BlockOrder::tail_part(Block block, std::int64_t part) const {
  const GridPoint parts = dealing_.tail_parts;
  Extent& rows = block.extent[Axis::kM];
  Extent& columns = block.extent[Axis::kN];
  rows = rows.piece(part % parts.m, round_up(ceil_div(rows.size, parts.m), granule_.m));
  columns = columns.piece(part / parts.m, round_up(ceil_div(columns.size, parts.n), granule_.n));
  return rows.size > 0 && columns.size > 0 ? std::optional(block) : std::nullopt;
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
