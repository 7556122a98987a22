// What happens in a run, one instruction or signal at a time.
#pragma once

#include <array>
#include <cstdint>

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
  Cycles issued;                // When the scalar unit reached it, which gives the program's order across pipes.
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

}  // namespace cubesim
