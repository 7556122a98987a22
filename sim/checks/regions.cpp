#include "sim/checks/regions.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <set>
#include <tuple>

namespace cubesim::checks {
namespace {

constexpr std::int64_t kMostComparisons = 400'000'000;
constexpr std::int64_t kMostOverlaps = 10'000'000;

std::int64_t divide_down(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

// Whether `width` bytes from `start` meet one of the rows `first` to `last` of the region's endless pattern.
bool meets_rows(std::int64_t start, std::int64_t width, const Region& region, std::int64_t first, std::int64_t last) {
  const std::int64_t row = std::max(first, divide_down(start - region.offset - region.row_bytes, region.stride) + 1);
  return row <= last && region.offset + row * region.stride < start + width;
}

std::int64_t rows_to_compare(const Region& a, const Region& b) {
  return a.stride == b.stride ? 1 : std::min(a.rows, b.rows);
}

}  // namespace

Region region_of(int core, const LocalSpan& span) {
  return {{core, static_cast<int>(span.buffer)}, span.offset.count, span.size.count, 1, span.size.count};
}

Region region_of(const GmRegion& region) {
  const Space space{Space::kGm, region.tensor};
  if (region.rows == 1 || region.stride == region.row_bytes) {
    return {space, region.offset.count, region.size().count, 1, region.size().count};
  }
  return {space, region.offset.count, region.row_bytes.count, region.rows, region.stride.count};
}

bool overlap(const Region& a, const Region& b) {
  if (a.space != b.space) return false;
  if (a.stride == b.stride) return meets_rows(a.offset, a.row_bytes, b, 1 - a.rows, b.rows - 1);
  const Region& few = a.rows < b.rows ? a : b;
  const Region& many = a.rows < b.rows ? b : a;
  for (std::int64_t row = 0; row < few.rows; ++row) {
    if (meets_rows(few.offset + row * few.stride, few.row_bytes, many, 0, many.rows - 1)) return true;
  }
  return false;
}

std::size_t RegionTable::Hash::operator()(const Region& region) const {
  return boost::hash_value(
      std::tie(region.space.core, region.space.index, region.offset, region.row_bytes, region.rows, region.stride));
}

RegionId RegionTable::add(const Region& region, bool written) {
  const auto [entry, is_new] = ids_.try_emplace(region, static_cast<RegionId>(regions_.size()));
  if (is_new) {
    regions_.push_back(region);
    written_.push_back(false);
  }
  if (written) written_[entry->second] = true;
  return entry->second;
}

std::optional<RegionTable::Overlaps> RegionTable::overlaps() const {
  std::set<Space> written_spaces;
  for (RegionId id = 0; id < regions_.size(); ++id) {
    if (written_[id]) written_spaces.insert(regions_[id].space);
  }
  std::vector<RegionId> sorted;
  for (RegionId id = 0; id < regions_.size(); ++id) {
    if (written_spaces.contains(regions_[id].space)) sorted.push_back(id);
  }
  std::sort(sorted.begin(), sorted.end(), [this](RegionId a, RegionId b) {
    return std::tie(regions_[a].space, regions_[a].offset, a) < std::tie(regions_[b].space, regions_[b].offset, b);
  });

  Overlaps found(regions_.size());
  std::int64_t comparisons = 0;
  std::int64_t pairs = 0;
  for (auto first = sorted.begin(); first != sorted.end(); ++first) {
    const Region& a = regions_[*first];
    if (written_[*first]) found[*first].push_back(*first);
    for (auto second = first + 1; second != sorted.end(); ++second) {
      const Region& b = regions_[*second];
      if (b.space != a.space || b.offset >= a.end()) break;
      comparisons += rows_to_compare(a, b);
      if (comparisons > kMostComparisons || pairs > kMostOverlaps) return std::nullopt;
      if (!(written_[*first] || written_[*second]) || !overlap(a, b)) continue;
      found[*first].push_back(*second);
      found[*second].push_back(*first);
      ++pairs;
    }
  }
  return found;
}

}  // namespace cubesim::checks
