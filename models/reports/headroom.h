// How much of a profiled model's time each of its operators could win back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "models/base/units.h"

namespace cubesim {

struct Headroom {
  std::string name;
  std::int64_t launches = 0;
  Microseconds measured;   // Each of these three is one launch.
  Microseconds simulated;  // With the tiling that cubesim chooses.
  Microseconds floor;      // What the chip's peaks allow.
  std::string floor_limit;

  // Over all its launches.
  [[nodiscard]] Microseconds won_at(Microseconds time) const {
    return std::max(measured - time, Microseconds{}) * static_cast<double>(launches);
  }
};

struct HeadroomRanking {
  std::vector<Headroom> rows;  // The most to win first.
  std::vector<std::string> failures;
  std::size_t unranked = 0;  // Those that take the least time, and were not simulated.
  Microseconds unranked_time;
};

}  // namespace cubesim
