// The exact events of a run, or of the part of it that fits a limit.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/isa/instruction.h"

namespace cubesim {

// What a pipe is doing. The three memory stalls are parts of a transfer, so the profiler counts them as busy.
enum class Activity : std::uint8_t { kBusy, kHbmStall, kL2Stall, kConflictStall, kFlagWait, kMessageWait };

inline constexpr std::array kActivities{Activity::kBusy,          Activity::kHbmStall, Activity::kL2Stall,
                                        Activity::kConflictStall, Activity::kFlagWait, Activity::kMessageWait};
template <typename Value>
using PerActivity = EnumArray<Activity, Value, kActivities.size()>;

// What an instruction does on a pipe when it is not stalled by memory.
Activity main_activity(const Instruction& instruction, Pipe pipe);

// One instruction on one pipe. `core` is an index into RunCounters::cores, and times run from the task's launch.
struct Slice {
  int core = 0;
  Pipe pipe = Pipe::kScalar;
  int line = 0;  // Of a user's kernel; otherwise 0.
  Instruction instruction;
  Cycles start;
  Cycles end;
  PerActivity<Cycles> spent{};  // Adds up to end - start.
};

// A flag or a message, from its setter to the waiter that it released.
struct Arrow {
  enum class Kind : std::uint8_t { kFlag, kCrossCoreFlag, kMessage, kQuitMessage };
  struct End {
    int core = 0;
    Pipe pipe = Pipe::kScalar;
    Cycles time;
  };
  Kind kind = Kind::kFlag;
  End from;
  End to;
};

inline constexpr std::int64_t kDefaultEventLimit = 500'000;
inline constexpr std::int64_t kReportEventLimit = 160'000;  // For all the runs of one HTML report.

// The part of a run to keep.
struct TimelineScope {
  std::int64_t event_limit = kDefaultEventLimit;  // Slices and arrows. Past it, the window's end moves earlier.
  Microseconds from;
  std::optional<Microseconds> to;
  std::vector<int> groups;  // Core groups: AIC n with its AIVs. Empty for all.
  bool flags = true;        // Keep the sets, the waits that did not block, and the arrows of flags.
};

struct Timeline {
  TimelineScope scope;
  std::vector<Slice> slices;  // By core, pipe and time.
  std::vector<Arrow> arrows;
  std::optional<Cycles> cut_at;    // Where the limit ended the window. Every event that starts earlier is kept.
  std::int64_t events_in_run = 0;  // Kept or not.
};

}  // namespace cubesim
