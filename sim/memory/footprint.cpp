#include "sim/memory/footprint.h"

#include <algorithm>
#include <map>

#include "models/base/bits.h"

namespace cubesim {
namespace {

constexpr std::size_t kMostKnownRuns = 1 << 12;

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
int request_sectors(std::int64_t row_start) {
  if (row_start % kLineBytes.count == 0) return kLineSectors;
  return row_start % kSectorBytes.count == 0 ? kLineSectors / 2 : 1;
}

class FootprintCutter {
 public:
  FootprintCutter(const GmRegion& region, const Transfer& transfer, const StripeLayout& layout, std::int64_t anchor)
      : region_(region),
        path_(*transfer.path),
        layout_(layout),
        anchor_(anchor),
        is_block_(region.rows > 1 && !transfer.row_by_row) {}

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
    for (WholeRun& run : footprint_.runs) {
      WholeRun::Load total;
      for (WholeRun::Load& line : run.before) {
        line = total = {total.sectors + line.sectors, total.requests + line.requests, total.port_time + line.port_time};
      }
      footprint_.sectors += total.sectors;
      footprint_.requests += total.requests;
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
    WholeRun& run = run_for(place.stripe - anchor_, LineMask{1} << place.bit);
    WholeRun::Load& load = run.before[place.bit + 1];
    const int sectors_in_request = is_block_ ? request_sectors(start) : kLineSectors;
    const auto end = static_cast<int>(ceil_div(to, kSectorBytes.count));
    for (auto sector = static_cast<int>(from / kSectorBytes.count); sector < end;) {
      const int count = std::min(end - sector, sectors_in_request - sector % sectors_in_request);
      load.sectors += count;
      ++load.requests;
      load.port_time += std::max(kSectorBytes * count / path_.rate, path_.per_request);
      for (const int next = sector + count; sector < next; ++sector) run.sectors[sector] |= LineMask{1} << place.bit;
    }
  }

  // The last run, if the line can follow it. Otherwise one that has its stripe, though that sends it early.
  WholeRun& run_for(std::int64_t stripe, LineMask line) {
    std::vector<WholeRun>& runs = footprint_.runs;
    const auto join = [&](WholeRun& run) {
      const bool is_second = stripe != run.stripe;
      if (is_second && run.in_second != 0 && stripe != run.second_stripe) return false;
      if ((line & (is_second ? run.lines & ~run.in_second : run.in_second)) != 0) return false;
      run.lines |= line;
      if (is_second) {
        run.second_stripe = stripe;
        run.in_second |= line;
      }
      return true;
    };

    if (!run_of_stripe_.empty() && line > runs.back().lines / 2 && join(runs.back())) {
      run_of_stripe_[stripe] = runs.size() - 1;
      return runs.back();
    }
    const auto known = run_of_stripe_.find(stripe);
    if (known != run_of_stripe_.end() && join(runs[known->second])) return runs[known->second];
    run_of_stripe_[stripe] = runs.size();
    return runs.emplace_back(WholeRun{.stripe = stripe, .lines = line});
  }

  GmRegion region_;
  const PathTiming& path_;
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
                region.row_bytes.count * 2 + static_cast<int>(transfer.row_by_row),
                region.stride.count,
                anchor.phase[0],
                anchor.phase[1],
                static_cast<std::int64_t>(bits_of(transfer.path->rate.count)),
                static_cast<std::int64_t>(bits_of(transfer.path->per_request.count))};
  if (const auto found = known_.find(key); found != known_.end()) return {found->second, anchor.stripe};

  if (known_runs_ > kMostKnownRuns) {
    known_.clear();
    known_runs_ = 0;
  }
  auto footprint = std::make_shared<const Footprint>(FootprintCutter(region, transfer, layout, anchor.stripe).cut());
  known_runs_ += footprint->runs.size();
  known_.emplace(key, footprint);
  return {std::move(footprint), anchor.stripe};
}

}  // namespace cubesim
