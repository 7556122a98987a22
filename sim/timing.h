// The figures of a chip that only the machine needs. parameter_specs.cpp says what each means.
#pragma once

#include <algorithm>

#include "models/chip/chip.h"
#include "models/isa/instruction.h"

namespace cubesim {

inline constexpr Bytes kLineBytes = 512_B;        // The unit of L2, of requests and of address conflicts.
inline constexpr Bytes kSectorBytes = 128_B;      // The smallest request, and one count of the profiler.
inline constexpr Bytes kLongestShortRow = 2_KiB;  // A port goes down such rows before it goes along them.

// A pipe takes `issue` for each instruction besides its work, and the result can be used `drain` later.
struct PipeTiming {
  Cycles issue;
  Cycles drain;
};

// One way between a core and GM.
struct PathTiming {
  BytesPerCycle rate;
  Cycles per_instruction;  // At least this long from one instruction to the next.
  Cycles per_request;      // And from one request to the next.
  int requests_in_flight = 0;
};

struct MemoryTiming {
  Bytes l2_size;
  bool fills_whole_lines = true;
  int most_requests_in_flight = 0;  // Of any path.
  BytesPerCycle l2_read, l2_write, hbm;
  Cycles hit_latency;
  Cycles fill_latency;    // What a miss takes beyond a hit.
  Cycles bypass_latency;  // The same for a read that bypasses L2.
  Cycles hbm_queueing;
  Bytes hbm_burst;
  double hbm_write_cost = 1;
  Cycles same_address;
  int bank_hash_bits = 0;
  Cycles skew;  // How far a round trip may be from the average.

  // The bytes whose reading would keep HBM busy for as long.
  [[nodiscard]] Bytes as_read(Bytes written) const {
    return {static_cast<std::int64_t>(static_cast<double>(written.count) * hbm_write_cost)};
  }
  [[nodiscard]] Cycles shortest_trip() const { return hit_latency - skew; }
};

struct MachineTiming {
  Cycles task_overhead, core_start, core_start_gap;
  double code_fetch_share = 0;
  int queue_depth = 0;
  Cycles flag_latency, cross_core_latency;
  double l1_conflict_share = 0;
  PipeTiming mte1, cube, vector;

  PathTiming gm_to_l1, nd_to_nz, gm_to_ub, l0c_to_gm, l1_to_gm, store;
  MemoryTiming memory;
};

MachineTiming timing_of(const Chip& chip);

// The vector unit's time for one instruction, without its start-up.
Cycles vector_cycles(const Chip& chip, const VectorOp& op);

}  // namespace cubesim
