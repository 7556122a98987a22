// Requests that the memory system serves at one stroke.
#pragma once

#include <algorithm>

#include "models/base/units.h"
#include "sim/memory/line_mask.h"

namespace cubesim {

// Requests for some sectors of some lines, in the order of the lines' bits. The lines are those of one stripe, or of
// two, as the rows of a tile start in one line or the next where the pitch is no multiple of a line.
struct RequestRun {
  std::int64_t stripe = 0;
  std::int64_t second_stripe = 0;
  LineMask lines = 0;
  LineMask in_second = 0;  // Of `lines`, and never all of them.
  SectorMasks sectors{};
  int sector_count = 0;
  int requests = 0;
  Cycles port_time;
};

// The longest run that a transfer's addresses allow, which a port sends in parts. Stripes count from an anchor.
struct WholeRun {
  std::int64_t stripe = 0;
  std::int64_t second_stripe = 0;
  LineMask lines = 0;
  LineMask in_second = 0;
  SectorMasks sectors{};

  struct Load {
    int sectors = 0;
    int requests = 0;
    Cycles port_time;
  };
  std::array<Load, kStripeLines + 1> before{};  // What the lines below each bit add up to.

  // The first of `some`, as far as they take at most so many requests. It is one line at least.
  [[nodiscard]] LineMask within(LineMask some, int count) const {
    const int first = lowest_line(some);
    const auto end = std::ranges::upper_bound(before.begin() + first + 2, before.end(), before[first].requests + count,
                                              {}, &Load::requests);
    return some & lines_up_to(static_cast<int>(end - before.begin()) - 2);
  }

  // `some` are neighbours among the run's lines.
  [[nodiscard]] RequestRun part(LineMask some, std::int64_t anchor) const {
    const Load& from = before[lowest_line(some)];
    const Load& to = before[highest_line(some) + 1];
    const bool all_in_second = (some & ~in_second) == 0;
    return {.stripe = anchor + (all_in_second ? second_stripe : stripe),
            .second_stripe = anchor + second_stripe,
            .lines = some,
            .in_second = all_in_second ? 0 : in_second & some,
            .sectors = {sectors[0] & some, sectors[1] & some, sectors[2] & some, sectors[3] & some},
            .sector_count = to.sectors - from.sectors,
            .requests = to.requests - from.requests,
            .port_time = to.port_time - from.port_time};
  }
};

// The times of a run's first and last request. Those between are taken to be evenly spaced.
struct RunTimes {
  Cycles first;
  Cycles last;
};

// Evenly spaced times, by the lines' bits.
class LineTimes {
 public:
  LineTimes() = default;
  LineTimes(LineMask lines, RunTimes times)
      : spacing_((times.last - times.first) / std::max(1, highest_line(lines) - lowest_line(lines))),
        line_zero_(times.first - spacing_ * lowest_line(lines)) {}

  [[nodiscard]] RunTimes of(LineMask lines) const {
    return {line_zero_ + spacing_ * lowest_line(lines), line_zero_ + spacing_ * highest_line(lines)};
  }

 private:
  Cycles spacing_;
  Cycles line_zero_;
};

}  // namespace cubesim
