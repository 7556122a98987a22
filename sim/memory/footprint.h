// Cutting a transfer into requests, and grouping them into runs. A kernel repeats a few shapes, so each is cut once.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/memory/memory.h"
#include "sim/memory/request_run.h"
#include "sim/memory/stripe_layout.h"

namespace cubesim {

struct Footprint {
  std::vector<WholeRun> runs;  // In the order in which they leave.
  int sectors = 0;
  int requests = 0;
  double misaligned_share = 0;  // Of the requests: those that rows which start on a line would not need.
};

class Footprints {
 public:
  struct Placed {
    std::shared_ptr<const Footprint> footprint;
    std::int64_t anchor = 0;
  };

  // A tensor must keep its layout from its first transfer on.
  Placed of(const Transfer& transfer, const StripeLayout& layout);

 private:
  using Key = std::array<std::int64_t, 7>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const noexcept {
      std::size_t hash = 0;
      for (const std::int64_t part : key) hash = hash * 1'000'003 + static_cast<std::size_t>(part);
      return hash;
    }
  };

  std::unordered_map<Key, std::shared_ptr<const Footprint>, KeyHash> known_;
  std::size_t known_runs_ = 0;
};

}  // namespace cubesim
