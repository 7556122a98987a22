// The exact events of a run, or of the part of it that fits a limit.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/results/event_log.h"

namespace cubesim {

inline constexpr std::int64_t kDefaultEventLimit = 500'000;
inline constexpr std::int64_t kReportEventLimit = 160'000;  // For all the runs of one HTML report.

// The part of a run to keep.
struct TimelineScope {
  std::int64_t event_limit = kDefaultEventLimit;  // Slices and arrows. Past it, the window's end moves earlier.
  Microseconds from;
  std::optional<Microseconds> to;
  std::vector<int> groups;  // Core groups: AIC n with its AIVs. Empty for all.
  bool flags = true;        // Keep the sets of a core's own flags, their arrows, and the waits that did not block.
};

struct Timeline {
  TimelineScope scope;
  EventLog events;
  std::optional<Cycles> cut_at;    // Where the limit ended the window. Every event that starts earlier is kept.
  std::int64_t events_in_run = 0;  // Kept or not.
};

}  // namespace cubesim
