// The options that ask for a trace and choose its part of the run.
#pragma once

#include "cli/arguments.h"
#include "models/results/timeline.h"

namespace cubesim {

inline constexpr Option kTraceOption{"trace", "PATH", "Write a timeline for Perfetto or MindStudio Insight"};
inline constexpr Option kTraceWindowOption{"trace-window", "FROM:TO", "Keep only these microseconds, such as 10:25"};
inline constexpr Option kTraceCoresOption{"trace-cores", "LIST", "Keep only these AICs and their AIVs, such as 0,4-7"};
inline constexpr Option kTraceLimitOption{"trace-limit", "N", "Keep at most this many events; 500000 by default"};

// `usual`, narrowed or widened by the options.
TimelineScope timeline_scope(const Arguments& arguments, TimelineScope usual);

}  // namespace cubesim
