#include "sim/memory/footprint.h"

#include <algorithm>
#include <map>

namespace cubesim {
namespace {

constexpr std::size_t kMostKnownRuns = 1 << 15;

GmRegion with_rows_joined(const Transfer& transfer) {
  GmRegion region = transfer.region;
  if (region.rows == 1 || (region.stride == region.row_bytes && !transfer.by_rows && !transfer.row_by_row)) {
    region.stride = region.row_bytes = region.size();
    region.rows = 1;
  }
  return region;
}

// One size of request serves a whole row of a block: a line if the row starts on one, half a line if it starts on a
// sector, and otherwise a sector.
std::int64_t request_bytes(std::int64_t row_start) {
  if (row_start % kLineBytes.count == 0) return kLineBytes.count;
  return row_start % kSectorBytes.count == 0 ? kLineBytes.count / 2 : kSectorBytes.count;
}

class FootprintCutter {
 public:
  FootprintCutter(const GmRegion& region, bool row_by_row, const StripeLayout& layout, std::int64_t anchor)
      : region_(region), layout_(layout), anchor_(anchor), is_block_(region.rows > 1 && !row_by_row) {}

  Footprint cut() {
    const std::int64_t lines_per_row = ceil_div(region_.row_bytes.count, kLineBytes.count);
    if (region_.rows > 1 && region_.stride >= kLineBytes && region_.row_bytes <= kLongestShortRow) {
      for (std::int64_t line = 0; line <= lines_per_row; ++line) {
        run_of_stripe_.clear();
        for (int row = 0; row < region_.rows; ++row) add(row, line);
      }
    } else {
      for (int row = 0; row < region_.rows; ++row) {
        for (std::int64_t line = 0; line <= lines_per_row; ++line) add(row, line);
      }
    }
    for (RequestRun& run : footprint_.runs) {
      run.lines = lines_of(run.sectors);
      footprint_.sectors += run.sector_count;
      footprint_.requests += run.requests;
    }
    footprint_.misaligned_share = 1 - static_cast<double>(lines_per_row * region_.rows) / footprint_.requests;
    return std::move(footprint_);
  }

 private:
  // The part of a row that lies in its n-th line, if any.
  void add(int row, std::int64_t nth) {
    const std::int64_t start = (region_.offset + region_.stride * row).count;
    const std::int64_t line = start / kLineBytes.count + nth;
    const std::int64_t from = std::max<std::int64_t>(0, start - line * kLineBytes.count);
    const std::int64_t to = std::min(kLineBytes.count, start + region_.row_bytes.count - line * kLineBytes.count);
    if (to <= 0) return;
    const StripeLayout::Place place = layout_.place_of(line);
    const auto [entry, is_new] = run_of_stripe_.try_emplace(place.stripe, footprint_.runs.size());
    if (is_new) footprint_.runs.push_back({.stripe = place.stripe - anchor_});
    RequestRun& run = footprint_.runs[entry->second];
    for (std::int64_t sector = from / kSectorBytes.count; sector * kSectorBytes.count < to; ++sector) {
      run.sectors[sector] |= LineMask{1} << place.bit;
      ++run.sector_count;
    }
    const std::int64_t size = is_block_ ? request_bytes(start) : kLineBytes.count;
    run.requests += static_cast<int>((to - 1) / size - from / size + 1);
    run.wanted += {to - from};
  }

  GmRegion region_;
  const StripeLayout& layout_;
  std::int64_t anchor_;
  bool is_block_;
  std::map<std::int64_t, std::size_t> run_of_stripe_;
  Footprint footprint_;
};

}  // namespace

Footprints::Placed Footprints::of(const Transfer& transfer, const StripeLayout& layout) {
  const GmRegion region = with_rows_joined(transfer);
  const StripeLayout::Anchor anchor = layout.anchor_of(region);
  const Key key{std::int64_t{region.tensor} << 32 | region.rows,
                region.row_bytes.count * 2 + static_cast<int>(transfer.row_by_row), region.stride.count,
                anchor.phase[0], anchor.phase[1]};
  if (const auto found = known_.find(key); found != known_.end()) return {found->second, anchor.stripe};

  if (known_runs_ > kMostKnownRuns) {
    known_.clear();
    known_runs_ = 0;
  }
  auto footprint =
      std::make_shared<const Footprint>(FootprintCutter(region, transfer.row_by_row, layout, anchor.stripe).cut());
  known_runs_ += footprint->runs.size();
  known_.emplace(key, footprint);
  return {std::move(footprint), anchor.stripe};
}

}  // namespace cubesim
