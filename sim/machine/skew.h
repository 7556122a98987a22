// What keeps cores out of lock step: they lie at different distances from L2, and no two trips take just as long.
#pragma once

#include <cmath>
#include <numbers>
#include <random>

#include "models/base/core.h"

namespace cubesim {

// It is seeded by the core alone, so the same input gives the same result.
class Skew {
 public:
  // Steps of the golden ratio spread any number of groups evenly, and put the first at the average distance.
  explicit Skew(CoreId core)
      : place_(std::remainder(core.group * std::numbers::phi, 1.0)),
        random_(static_cast<unsigned>(1 + core.index * 7919 + static_cast<int>(core.kind))) {}

  // From -1 to 1: half for the core's place, and half for the transfer.
  double next() { return place_ + static_cast<double>(random_()) / std::minstd_rand::max() - 0.5; }

 private:
  double place_;
  std::minstd_rand random_;
};

}  // namespace cubesim
