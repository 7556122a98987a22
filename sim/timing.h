// The figures of a chip that only the machine needs. parameter_specs.cpp says what each means.
#pragma once

#include <algorithm>

#include "models/chip/chip.h"
#include "models/isa/instruction.h"

namespace cubesim {

inline constexpr Bytes kLineBytes = 512_B;    // The unit of L2, of requests and of address conflicts.
inline constexpr Bytes kSectorBytes = 128_B;  // The smallest request, and one count of the profiler.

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
};

struct MemoryTiming {
  Bytes l2_size;
  bool fills_whole_lines = true;
  int requests_in_flight = 0;
  BytesPerCycle l2_read, l2_write, hbm;
  Cycles hit_latency;
  Cycles fill_latency;    // What a miss takes beyond a hit.
  Cycles bypass_latency;  // The same for a read that bypasses L2.
  Cycles l2_queueing, hbm_queueing;
  Bytes hbm_burst;
  Cycles same_address, fill_turn;
  Cycles aic_bypass_same_address, aiv_bypass_same_address;
  double stride_aliasing = 0;
  Bytes misaligned_request;
};

// How long a core's access keeps other cores off a line.
inline Cycles same_address_turn(const MemoryTiming& timing, CoreKind kind, bool bypass) {
  if (!bypass) return timing.same_address;
  return kind == CoreKind::kAic ? timing.aic_bypass_same_address : timing.aiv_bypass_same_address;
}

// How much longer than evenly spread requests a region keeps L2 busy. Short rows that are a large power of two apart
// differ only in high address bits, and so fall unevenly on the banks.
inline double bank_imbalance(const MemoryTiming& timing, const GmRegion& region) {
  constexpr double kLinesPerUnit = 32;
  constexpr double kWorst = 2;
  if (region.rows == 1) return 1;
  const Bytes power_of_two{region.stride.count & -region.stride.count};
  const double sparseness = ratio(power_of_two, std::max(region.row_bytes, kLineBytes));
  return std::min(kWorst, 1 + timing.stride_aliasing * std::max(0.0, sparseness - 1) / kLinesPerUnit);
}

struct MachineTiming {
  Cycles task_overhead, core_start, core_start_gap;
  double code_fetch_share = 0;
  int queue_depth = 0;
  Cycles flag_latency, cross_core_latency;
  PipeTiming mte1, cube, vector;

  PathTiming gm_to_l1, nd_to_nz, gm_to_ub, l0c_to_gm, l1_to_gm, store;
  MemoryTiming memory;
};

MachineTiming timing_of(const Chip& chip);

// The vector unit's time for one instruction, without its start-up.
Cycles vector_cycles(const Chip& chip, const VectorOp& op);

}  // namespace cubesim
