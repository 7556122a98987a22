// Which blocks a core has, and where their data lies.
#include <algorithm>

#include "models/operators/matmul/staged/staged_job.h"

namespace cubesim::staged {
namespace {

GridPoint point_in_group(const Job& job, std::int64_t task, GridPoint grid) {
  if (job.spec.schedule.swizzle) return swizzled_point(task, grid, *job.spec.schedule.swizzle);
  return grid.m > 5 ? diagonal_point(task, grid, {8, 8}) : GridPoint{task / grid.n, task % grid.n};
}

auto shares_panel_with(const Block& block) {
  return [&](const Block& other) {
    return other.batch == block.batch && other.extent[Axis::kN] == block.extent[Axis::kN];
  };
}

// The blocks of `length` that a run of indices touches.
Extent blocks_over(Extent run, std::int64_t length) {
  return {run.begin / length, ceil_div(run.begin + run.size, length) - run.begin / length};
}

}  // namespace

GmRegion Job::region_of(const MatrixLayout& matrix, Axis axis, std::int64_t batch, Extent outer, Extent k) const {
  Placement place{matrix.id, axis == Axis::kM ? batch_of_rows(batch) : batch};
  if (!placements.empty() && matrix.id == stored[Axis::kN].id) place = placements[batch];
  GmRegion region =
      problem.rows_run_along_k(axis) ? matrix.region(place.index, outer, k) : matrix.region(place.index, k, outer);
  region.tensor = place.tensor;
  return region;
}

GmRegion Job::factors_of(const MatrixLayout& factors, std::int64_t batch, Extent columns, Extent k) const {
  const Quantisation& by = spec.quantisation;
  if (by.scale != Scale::kBlock) return factors.region(batch, {0, 1}, columns);
  return factors.region(batch, blocks_over(k, by.block_k), blocks_over(columns, by.block_n));
}

LocalSpan Job::landing(std::int64_t slot, const Block& tile) const {
  const auto size = [&](std::int64_t m, std::int64_t n) {
    return kAccumulatorBytes * rows_of_each_aiv(m) * round_up(n, kFractalRows);
  };
  return {Buffer::kUb, size(tiling.base.m, tiling.base.n) * slot,
          size(tile.extent[Axis::kM].size, tile.extent[Axis::kN].size)};
}

std::optional<Block> BlockCursor::next() {
  if (!job_->is_grouped()) return blocks_.next();
  const Mnk& shape = job_->spec.shape;
  const Mnk& block = job_->tiling.block;
  while (group_ < job_->spec.groups.size()) {
    const Extent rows{first_row_, job_->spec.groups[group_] * job_->stages.terms};
    const GridPoint grid{ceil_div(rows.size, block.m), ceil_div(shape.n, block.n)};
    if (task_ < grid.m * grid.n) {
      const GridPoint point = point_in_group(*job_, std::exchange(task_, task_ + job_->tiling.cores), grid);
      return Block{static_cast<std::int64_t>(group_),
                   {{rows.piece(point.m, block.m), Extent{0, shape.n}.piece(point.n, block.n)}},
                   {0, shape.k}};
    }
    task_ -= grid.m * grid.n;
    first_row_ += rows.size;
    groups_read_ += ++group_ < job_->spec.groups.size() ? 1 : 0;
  }
  return std::nullopt;
}

Waves::Waves(const Job& job) {
  for (std::int64_t core = 0; core < job.tiling.cores; ++core) cursors_.emplace_back(job, core);
}

bool Waves::advance() {
  ++number_;
  panels_.clear();
  for (BlockCursor& cursor : cursors_) {
    const std::optional<Block> block = cursor.next();
    if (block && std::ranges::none_of(panels_, shares_panel_with(*block))) panels_.push_back(*block);
  }
  return !panels_.empty();
}

std::int64_t Waves::place_of(const Block& block) const {
  return number_ % kPanelSlots * std::ssize(cursors_) +
         (std::ranges::find_if(panels_, shares_panel_with(block)) - panels_.begin());
}

}  // namespace cubesim::staged
