// Requests that the memory system serves at one stroke.
#pragma once

#include <algorithm>

#include "models/base/units.h"
#include "sim/memory/line_mask.h"

namespace cubesim {

// Requests for some sectors of some lines of one stripe, in the order of the lines.
struct RequestRun {
  std::int64_t stripe = 0;
  LineMask lines = 0;
  SectorMasks sectors{};
  int sector_count = 0;
  int requests = 0;
  Bytes wanted;  // Before rounding out to sectors.

  // Takes off the `first` lines and their requests, which are not all. Bytes are taken to be spread evenly over
  // requests.
  RequestRun split_off(LineMask first, int count) {
    const double share = static_cast<double>(count) / requests;
    RequestRun head{.stripe = stripe,
                    .lines = first,
                    .sector_count = static_cast<int>(sector_count * share + 1e-6),
                    .requests = count,
                    .wanted = {static_cast<std::int64_t>(static_cast<double>(wanted.count) * share)}};
    for (int sector = 0; sector < kLineSectors; ++sector) {
      head.sectors[sector] = sectors[sector] & first;
      sectors[sector] &= ~first;
    }
    lines &= ~first;
    sector_count -= head.sector_count;
    requests -= count;
    wanted -= head.wanted;
    return head;
  }
};

// The times of a run's first and last request. Those between are taken to be evenly spaced.
struct RunTimes {
  Cycles first;
  Cycles last;
};

}  // namespace cubesim
