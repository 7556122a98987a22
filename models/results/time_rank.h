// Finding the n-th earliest of more times than fit in memory.
#pragma once

#include <cstdint>
#include <functional>

#include "models/base/units.h"

namespace cubesim {

// Calls its argument with each time, in any order. It may be run several times. No time is negative.
using TimeScan = std::function<void(const std::function<void(Cycles)>&)>;

struct RankedTime {
  Cycles time;
  std::int64_t earlier = 0;  // How many times are below it: the rank, less any ties.
};

// `rank` counts from 0, and is below the number of times. At most `room` of them are held at once.
RankedTime time_of_rank(const TimeScan& scan, std::int64_t rank, std::int64_t room = 1 << 20);

}  // namespace cubesim
