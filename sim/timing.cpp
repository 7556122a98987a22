#include "sim/timing.h"

#include <algorithm>
#include <cmath>

namespace cubesim {
namespace {

MemoryTiming memory_timing_of(const Chip& chip) {
  const auto cycles = [&](std::string_view key) { return Cycles{chip.value(key)}; };
  return {
      .l2_size = chip.l2_size,
      .fills_whole_lines = chip.value("l2_fills_whole_lines") != 0,
      .most_requests_in_flight = static_cast<int>(chip.value("requests_in_flight") * chip.value("plain_copy_windows")),
      .l2_read = chip.l2_peak,
      .l2_write = {chip.value("l2_write_bytes_per_cycle_per_aic") * chip.aics},
      .hbm = chip.hbm_sustained,
      .hit_latency = cycles("l2_hit_cycles"),
      .fill_latency = cycles("l2_fill_cycles"),
      .bypass_latency = cycles("l2_bypass_cycles"),
      .hbm_queueing = cycles("hbm_queueing_cycles"),
      .hbm_burst = {std::llround(chip.value("hbm_burst_bytes"))},
      .hbm_write_cost = chip.value("hbm_write_cost"),
      .same_address = cycles("same_address_cycles"),
      .bank_hash_bits = static_cast<int>(chip.value("l2_bank_hash_bits")),
      .skew = std::min(cycles("l2_skew_cycles"), cycles("l2_hit_cycles") / 2),
  };
}

void add_paths(MachineTiming& timing, const Chip& chip) {
  const auto window = static_cast<int>(chip.value("requests_in_flight"));
  const auto read = [&](std::string_view rate) {
    return PathTiming{{chip.value(rate)}, {chip.value("copy_in_cycles")}, {chip.value("read_request_cycles")}, window};
  };
  const auto write = [&](std::string_view rate, std::string_view per_instruction) {
    return PathTiming{{chip.value(rate)},
                      {chip.value(per_instruction)},
                      {chip.value("write_request_cycles")},
                      std::min(window, static_cast<int>(chip.value("writes_in_flight")))};
  };
  timing.gm_to_l1 = read("gm_to_l1_bytes_per_cycle");
  timing.gm_to_l1.requests_in_flight = timing.memory.most_requests_in_flight;
  timing.nd_to_nz = read("nd_to_nz_bytes_per_cycle");
  timing.nd_to_nz.rate = std::min(timing.nd_to_nz.rate, timing.gm_to_l1.rate);  // It feeds the same port.
  timing.gm_to_ub = read("gm_to_ub_bytes_per_cycle");
  timing.l0c_to_gm = write("l0c_to_gm_bytes_per_cycle", "fixpipe_cycles");
  timing.l1_to_gm = write("l0c_to_gm_bytes_per_cycle", "copy_in_cycles");
  timing.store = write("ub_to_gm_bytes_per_cycle", "copy_out_cycles");
}

}  // namespace

MachineTiming timing_of(const Chip& chip) {
  const auto cycles = [&](std::string_view key) { return Cycles{chip.value(key)}; };
  const auto microseconds = [&](std::string_view key) {
    return Cycles{
        std::round((Microseconds{chip.value(key)} * chip.clock).count)};  // Cores start on an edge of the clock.
  };
  MachineTiming timing{
      .task_overhead = microseconds("task_overhead_us"),
      .core_start = microseconds("core_start_us"),
      .core_start_gap = microseconds("core_start_gap_us"),
      .code_fetch_share = chip.value("code_fetch_share"),
      .queue_depth = static_cast<int>(chip.value("queue_depth")),
      .flag_latency = cycles("flag_cycles"),
      .cross_core_latency = cycles("cross_core_flag_cycles"),
      .l1_conflict_share = chip.value("l1_conflict_share"),
      .mte1 = {cycles("load_issue_cycles"), cycles("load_drain_cycles")},
      .cube = {cycles("mmad_issue_cycles"), cycles("mmad_drain_cycles")},
      .vector = {cycles("vector_issue_cycles"), cycles("vector_drain_cycles")},

      .memory = memory_timing_of(chip),
  };
  add_paths(timing, chip);
  return timing;
}

Cycles vector_cycles(const Chip& chip, const VectorOp& op) {
  constexpr Bytes kRepeat = 256_B;
  const Bytes size = std::max({op.target.size, op.source.size, op.second_source.size});
  const auto repeats = static_cast<double>(op.repeats > 0 ? op.repeats : ceil_div(size.count, kRepeat.count));
  const auto& prices = size_of(op.dtype) < size_of(DType::kFp32) ? chip.narrow_vector_price : chip.vector_price;
  const double widening = row_of(op.function).priced_by_element ? ratio(size_of(DType::kFp32), size_of(op.dtype)) : 1;
  return prices[op.function] * (repeats * widening);
}

}  // namespace cubesim
