#include "models/profile/median.h"

#include <algorithm>

namespace cubesim::profile {
namespace {

constexpr std::size_t kExactValues = 512;
constexpr std::int64_t kPoolsOfAll = 128;

}  // namespace

// Sorts, and joins equal values, and neighbours as long as they number at most `largest`.
std::vector<RunningMedian::Pool> RunningMedian::pooled(std::vector<Pool> pools, std::int64_t largest) {
  std::sort(pools.begin(), pools.end(), [](const Pool& a, const Pool& b) { return a.mean < b.mean; });
  std::vector<Pool> joined;
  for (const Pool& pool : pools) {
    if (joined.empty() || (joined.back().mean != pool.mean && joined.back().count + pool.count > largest)) {
      joined.push_back(pool);
      continue;
    }
    Pool& last = joined.back();
    last.count += pool.count;
    last.mean += (pool.mean - last.mean) * static_cast<double>(pool.count) / static_cast<double>(last.count);
  }
  return joined;
}

void RunningMedian::add(double value) {
  pools_.push_back({value, 1});
  ++count_;
  if (pools_.size() < 2 * kExactValues) return;
  pools_ = pooled(std::move(pools_), 0);
  if (pools_.size() > kExactValues) pools_ = pooled(std::move(pools_), count_ / kPoolsOfAll);
}

double RunningMedian::value() const {
  const std::vector<Pool> sorted = pooled(pools_, 0);
  const auto at_rank = [&](std::int64_t rank) {
    auto pool = sorted.begin();
    while ((rank -= pool->count) >= 0) ++pool;
    return pool->mean;
  };
  return (at_rank((count_ - 1) / 2) + at_rank(count_ / 2)) / 2;
}

}  // namespace cubesim::profile
