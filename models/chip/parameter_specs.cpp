#include "models/chip/chip.h"

namespace cubesim {

namespace {

void add_instruction_prices(std::vector<ParameterSpec>& specs) {
  for (const OnChipMove& move : kOnChipMoves)
    specs.push_back({std::string(move.rate_key), std::string(move.meaning), {move.on_every_chip ? 0.1 : 0, 65536}});
  for (const VectorInstruction& row : kVectorInstructions) {
    if (const auto shared = std::ranges::find(specs, row.price_key, &ParameterSpec::key); shared != specs.end()) {
      shared->meaning.append(", ").append(row.name);
    } else {
      const std::string unit = row.priced_by_element ? "For 64 elements: " : "For 256 B: ";
      specs.push_back({std::string(row.price_key), unit + std::string(row.name), {0.01, 1e+06}});
    }
  }
}

std::vector<ParameterSpec> hardware_specs() {
  std::vector<ParameterSpec> specs{
      {"clock_ghz", "Core clock", {0.01, 100}},
      {"aics", "Cube cores", {1, 512}, true},
      {"aivs", "Vector cores: one or two for each AIC", {1, 1024}, true},
      {"l2_mib", "Shared L2", {1, 16384}},
      {"hbm_gib", "HBM capacity", {0.01, 4096}},
      {"hbm_peak_tbps", "HBM bandwidth on the data sheet", {0.001, 1000}},
      {"l1_kib", "L1 of an AIC", {1, 65536}, true},
      {"l0a_kib", "L0A", {1, 65536}, true},
      {"l0b_kib", "L0B", {1, 65536}, true},
      {"l0c_kib", "L0C", {1, 65536}, true},
      {"bias_table_kib", "Bias table", {1, 65536}, true},
      {"ub_kib", "UB of an AIV", {1, 65536}, true},
      {"cube_fp16_k_per_cycle", "K that the cube covers in a cycle for a 16 by 16 piece: fp16 and bf16", {0.01, 4096}},
      {"cube_fp32_k_per_cycle", "The same for fp32", {0.01, 4096}},
      {"cube_hf32_k_per_cycle", "The same for fp32 in HF32 mode", {0.01, 4096}},
      {"cube_int8_k_per_cycle", "The same for int8", {0.01, 4096}},
      {"cube_fp8_k_per_cycle", "The same for fp8 and hif8; 0 if the cube lacks them", {0, 4096}},
      {"cube_int4_k_per_cycle", "The same for int4", {0, 4096}},
      {"cube_fp4_k_per_cycle",
       "The same for fp4. A cube that has it also applies the scales of the MX formats.",
       {0, 4096}},
      {"l0c_to_gm_bytes_per_cycle", "Fixpipe, and an AIC's MTE3, into GM", {0.1, 65536}},
      {"gm_to_l1_bytes_per_cycle", "MTE2 of an AIC, copying as stored", {0.1, 65536}},
      {"nd_to_nz_bytes_per_cycle", "MTE2 of an AIC, converting ND to NZ", {0.1, 65536}},
      {"gm_to_ub_bytes_per_cycle", "MTE2 of an AIV", {0.1, 65536}},
      {"ub_to_gm_bytes_per_cycle", "MTE3", {0.1, 65536}},
      {"copy_in_cycles", "The least time from one instruction to the next on MTE2, and on an AIC's MTE3", {0, 1e+06}},
      {"copy_out_cycles", "The same for an AIV's MTE3", {0, 1e+06}},
      {"fixpipe_cycles", "The same for Fixpipe into GM", {0, 1e+06}},
      {"read_request_cycles", "The least time from one read request of a port to the next", {0, 10000}},
      {"write_request_cycles", "The same for writes, and so for each row of a Fixpipe", {0, 10000}},
      {"requests_in_flight", "Requests that a port may have outstanding", {1, 65536}, true},
      {"plain_copy_windows", "How many times as many, for a copy into L1 that converts nothing", {1, 16}, true},
      {"writes_in_flight", "How many of them may be writes", {1, 65536}, true},
      {"hbm_efficiency", "The share of its peak that HBM sustains", {0.01, 1}},
      {"hbm_rating_ratio", "What that share is multiplied by for a chip whose peak is quoted more modestly", {0.1, 10}},
      {"hbm_write_cost", "HBM's time for a byte written over that for a byte read, as its bus has to turn", {1, 16}},
      {"hbm_burst_bytes", "A shorter read keeps HBM busy as long as one of this size", {1, 65536}},
      {"hbm_queueing_cycles", "The wait for HBM at half its load", {0, 1e+06}},
      {"l2_bytes_per_cycle_per_aic", "L2's read bandwidth, for each AIC that the chip has", {0.1, 65536}},
      {"l2_write_bytes_per_cycle_per_aic", "The same for writes", {0.1, 65536}},
      {"l2_bank_hash_bits", "The low bits of a line's number that choose its bank of L2", {4, 16}, true},
      {"l2_hit_cycles", "The round trip of a hit", {2, 1e+06}},
      {"l2_skew_cycles", "How far that may be from the average, by the core's place and by chance", {0, 1e+06}},
      {"l2_fill_cycles", "What a miss takes beyond a hit", {0, 1e+06}},
      {"l2_bypass_cycles", "What a read that bypasses L2 takes beyond a hit", {0, 1e+06}},
      {"l2_fills_whole_lines", "1 if a miss fetches its whole 512 B line, 0 if only its 128 B sectors", {0, 1}, true},
      {"same_address_cycles", "How long one core's access keeps other cores off a line", {0, 1e+06}},
      {"l1_conflict_share", "The share by which a load from L1 takes longer while MTE2 is filling L1", {0, 16}},
      {"queue_depth", "Instructions that a pipe's queue holds", {1, 4096}, true},
      {"flag_cycles", "From a set_flag to the release of its wait_flag", {0, 1e+06}},
      {"cross_core_flag_cycles", "The same for a cross-core flag", {0, 1e+06}},
      {"load_issue_cycles", "What each LoadData adds to a busy MTE1", {0, 1e+06}},
      {"load_drain_cycles", "From the end of a LoadData until its data can be used", {0, 1e+06}},
      {"mmad_issue_cycles", "What each Mmad adds to a busy cube", {0, 1e+06}},
      {"mmad_drain_cycles", "From the end of an Mmad until its buffers are free", {0, 1e+06}},
      {"vector_issue_cycles", "What each instruction adds to a busy vector unit", {0, 1e+06}},
      {"vector_drain_cycles", "From the end of a vector instruction until its result can be used", {0, 1e+06}},
      {"task_overhead_us", "The part of a task's duration that is outside every core's time", {0, 10000}},
      {"core_start_us", "From a core's start to its first instruction", {0, 10000}},
      {"core_start_gap_us", "From the start of one core group to the next", {0, 1000}},
      {"code_fetch_share", "The share by which each other core, fetching the same code, lengthens start-up", {0, 1}},
      {"profiler_gm_to_l1_gibps", "The profiler's fixed peak for GM to L1", {0.1, 1e+06}},
      {"profiler_l0c_to_gm_gibps", "The profiler's fixed peak for L0C to GM", {0.1, 1e+06}},
      {"profiler_gm_to_ub_gibps", "The profiler's fixed peak for GM to UB", {0.1, 1e+06}},
      {"profiler_ub_to_gm_gibps", "The profiler's fixed peak for UB to GM", {0.1, 1e+06}},
      {"profiler_generation", "The columns of the profiler's files: 1 as on A2, 2 as on the 950", {1, 2}, true},
      {"nd_to_nz_longest_stride_elements",
       "With a longer row stride, ND to NZ needs one copy for each row",
       {1, 1e+12},
       true},
      {"has_bf16_bias", "1 if the bias table takes bf16", {0, 1}, true},
      {"dequantises_to_any_float", "1 if Fixpipe writes integer sums as any float, 0 if only as fp16", {0, 1}, true},
      {"has_tile_loads", "1 if one LoadData moves a whole tile, 0 if one row of its fractals", {0, 1}, true},
      {"has_message_buffer",
       "1 if a core group has a buffer for KFC's messages, 0 if they go through GM",
       {0, 1},
       true},
      {"has_vector_registers", "1 if dependent vector instructions need no barrier between them", {0, 1}, true},
  };
  add_instruction_prices(specs);
  return specs;
}

}  // namespace

std::span<const ParameterSpec> parameter_specs() {
  static const std::vector<ParameterSpec> kSpecs = hardware_specs();
  return kSpecs;
}

std::span<const RetiredParameter> retired_parameters() {
  static const std::vector<RetiredParameter> kRetired{
      {"l2_queueing_cycles", "the queues of L2's banks"},
      {"l2_stride_aliasing", "l2_bank_hash_bits"},
      {"fill_turn_cycles", "same_address_cycles"},
      {"aic_bypass_same_address_cycles", "same_address_cycles, which follows l2_bypass_cycles"},
      {"aiv_bypass_same_address_cycles", "same_address_cycles, which follows l2_bypass_cycles"},
      {"misaligned_request_bytes", "requests_in_flight, as misaligned rows need more requests"},
  };
  return kRetired;
}

}  // namespace cubesim
