// What the machine counts during one run.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "models/base/core.h"
#include "models/base/units.h"

namespace cubesim {

// In the profiler's unit: one count for each 128 B. A read that waits for another's fill is a hit.
struct L2Counts {
  std::int64_t read_hits = 0;
  std::int64_t read_misses = 0;
  std::int64_t read_bypasses = 0;
  std::int64_t write_hits = 0;
  std::int64_t write_misses = 0;
  std::int64_t write_bypasses = 0;
};

struct CoreCounters {
  CoreId core;
  Cycles start;  // Times run from the task's launch.
  Cycles end;
  PerPipe<Cycles> busy{};                // By the profiler's definitions.
  PerPipe<std::int64_t> instructions{};  // Without flags and barriers.
  Bytes gm_read;                         // To L1 on an AIC, to UB on an AIV.
  Bytes gm_written;
  Bytes fixpipe_written;  // The rest went through MTE3.
  Bytes l1_read;          // By MTE1.
  Cycles cube_work;       // The Mmads' cycles without start-ups.
  L2Counts l2;
  Cycles conflict_stall;
  std::vector<Cycles> conflict_stall_by_tensor;
  std::int64_t messages_posted = 0;  // Without the one to quit.
  Cycles message_wait;

  [[nodiscard]] Cycles time() const { return end - start; }
};

// What a stretch of the critical path was spent on. kMte2, kFix and kMte3 are time on the core's own port.
enum class Cause : std::uint8_t {
  kLaunch,
  kScalar,
  kMte2,
  kMte1,
  kMac,
  kFixpipe,
  kVector,
  kMte3,
  kHbm,
  kL2,
  kAddressConflict,
  kMessages,
  kFlags,
};

inline constexpr std::array kCauses{Cause::kLaunch,          Cause::kScalar,   Cause::kMte2, Cause::kMte1, Cause::kMac,
                                    Cause::kFixpipe,         Cause::kVector,   Cause::kMte3, Cause::kHbm,  Cause::kL2,
                                    Cause::kAddressConflict, Cause::kMessages, Cause::kFlags};
template <typename Value>
using PerCause = EnumArray<Cause, Value, kCauses.size()>;

inline constexpr PerPipe<Cause> kPipeCauses{
    {Cause::kScalar, Cause::kMte2, Cause::kMte1, Cause::kMac, Cause::kFixpipe, Cause::kVector, Cause::kMte3}};

constexpr std::string_view name_of(Cause cause) {
  return PerCause<std::string_view>{{"launch", "scalar", "mte2", "mte1", "mac", "fixpipe", "vec", "mte3", "hbm", "l2",
                                     "address_conflict", "messages", "flags"}}[cause];
}

// Why a transfer took longer than its own port needs.
enum class Wait : std::uint8_t {
  kHbmBandwidth,
  kL2Bandwidth,
  kLatency,
  kMisalignedRows,
  kUnevenBanks,
  kAddressConflict
};
inline constexpr std::array kWaits{Wait::kHbmBandwidth,   Wait::kL2Bandwidth, Wait::kLatency,
                                   Wait::kMisalignedRows, Wait::kUnevenBanks, Wait::kAddressConflict};

template <typename Value>
using PerWait = EnumArray<Wait, Value, kWaits.size()>;

struct RunCounters {
  Cycles task_duration;
  std::vector<CoreCounters> cores;  // In the order of Workload::programs.
  Bytes hbm_read;
  Bytes hbm_written;
  std::int64_t instructions = 0;     // Of every kind.
  PerCause<Cycles> critical_path{};  // Adds up to task_duration.
  // Its waits for HBM, for L2 and for addresses again, by the pipe that suffered them.
  PerPipe<PerCause<Cycles>> critical_waits{};
  std::vector<PerPipe<PerWait<Cycles>>> waits_by_tensor;  // Summed over the cores, on the critical path or not.
};

}  // namespace cubesim
