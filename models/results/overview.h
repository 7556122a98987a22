// A whole run in a bounded number of equal time bins.
#pragma once

#include <cstdint>
#include <vector>

#include "models/results/events.h"

namespace cubesim {

// Bytes, with fractions, because a transfer is spread over the bins that it spans.
struct TrafficBin {
  double read_hit = 0;
  double read_missed = 0;
  double written = 0;
  double hbm_read = 0;
  double hbm_written = 0;
};

struct LaneOverview {
  int core = 0;  // An index into RunCounters::cores.
  Pipe pipe = Pipe::kScalar;
  std::vector<PerActivity<Cycles>> bins;
};

struct GmAccess {
  int core = 0;
  Cycles start;
  Cycles end;
  GmRegion region;
};

struct Overview {
  Cycles bin_width;
  std::vector<TrafficBin> traffic;  // Each lane has as many bins.
  std::vector<LaneOverview> lanes;  // The pipes that did anything, by core and pipe.
  std::vector<GmAccess> reads;      // For each core and tensor, the first read that starts in each bin; in that order.
  std::vector<GmAccess> writes;     // The earliest writes to GM, by time.
  std::int64_t writes_in_run = 0;
};

}  // namespace cubesim
