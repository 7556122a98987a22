// The distinct stretches of memory that programs touch, and which of them share a byte.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "models/isa/instruction.h"

namespace cubesim::checks {

using RegionId = std::uint32_t;

// A tensor in GM, or one buffer of one core.
struct Space {
  static constexpr int kGm = -1;
  int core = kGm;
  int index = 0;  // A TensorId, or a Buffer.

  auto operator<=>(const Space&) const = default;
};

struct Region {
  Space space;
  std::int64_t offset = 0;
  std::int64_t row_bytes = 0;
  std::int64_t rows = 1;
  std::int64_t stride = 0;

  [[nodiscard]] std::int64_t end() const { return offset + (rows - 1) * stride + row_bytes; }
  bool operator==(const Region&) const = default;
};

Region region_of(int core, const LocalSpan& span);
Region region_of(const GmRegion& region);

// Exact: rows that interleave without touching do not overlap.
bool overlap(const Region& a, const Region& b);

class RegionTable {
 public:
  using Overlaps = std::vector<std::vector<RegionId>>;

  RegionId add(const Region& region, bool written);
  const Region& operator[](RegionId id) const { return regions_[id]; }

  // For each region those that overlap it, itself too, where one of the two is ever written. Empty if there are too
  // many to list.
  [[nodiscard]] std::optional<Overlaps> overlaps() const;

 private:
  struct Hash {
    std::size_t operator()(const Region& region) const;
  };
  std::vector<Region> regions_;
  std::vector<bool> written_;
  std::unordered_map<Region, RegionId, Hash> ids_;
};

}  // namespace cubesim::checks
