# What the chips of the 950 architecture share. A fitted value here is where a fit starts; ../fitted/950.yaml holds
# where it ended.
l1_kib: {value: 512, origin: documented, source: asc-devkit architecture specifications}
l0a_kib: {value: 64, origin: documented, source: asc-devkit architecture specifications}
l0b_kib: {value: 64, origin: documented, source: asc-devkit architecture specifications}
l0c_kib: {value: 256, origin: documented, source: asc-devkit architecture specifications}
bias_table_kib: {value: 4, origin: documented, source: asc-devkit architecture specifications}
ub_kib: {value: 248, origin: documented, source: asc-devkit architecture specifications}
cube_fp16_k_per_cycle: {value: 16, origin: documented, source: asc-devkit cube instruction tables}
cube_fp32_k_per_cycle: {value: 1, origin: documented, source: asc-devkit cube instruction tables}
cube_hf32_k_per_cycle: {value: 8, origin: documented, source: asc-devkit cube instruction tables}
cube_int8_k_per_cycle: {value: 32, origin: documented, source: asc-devkit cube instruction tables}
cube_fp8_k_per_cycle: {value: 32, origin: documented, source: asc-devkit cube instruction tables}
cube_int4_k_per_cycle: {value: 0, origin: documented, source: asc-devkit cube instruction tables}
cube_fp4_k_per_cycle: {value: 64, origin: documented, source: asc-devkit cube instruction tables}
l1_to_l0a_bytes_per_cycle: {value: 256, origin: documented, source: asc-devkit cube instruction tables}
l1_to_l0b_bytes_per_cycle: {value: 256, origin: documented, source: asc-devkit cube instruction tables}
l0c_to_gm_bytes_per_cycle: {value: 93, origin: derived, source: msKPP bandwidth curves}
l0c_to_ub_bytes_per_cycle: {value: 128, origin: documented, source: asc-devkit cube instruction tables}
l0c_to_l1_bytes_per_cycle: {value: 128, origin: documented, source: asc-devkit cube instruction tables}
ub_to_l1_bytes_per_cycle: {value: 128, origin: documented, source: asc-devkit architecture specifications}
gm_to_l1_bytes_per_cycle: {value: 121, origin: derived, source: msKPP bandwidth curves}
nd_to_nz_bytes_per_cycle: {value: 121, origin: assumed, source: as for a plain copy}
gm_to_ub_bytes_per_cycle: {value: 61, origin: derived, source: msKPP bandwidth curves}
ub_to_gm_bytes_per_cycle: {value: 47, origin: derived, source: msKPP bandwidth curves}
l1_to_bias_table_bytes_per_cycle: {value: 32, origin: documented, source: asc-devkit cube instruction tables}
copy_in_cycles: {value: 39, origin: derived, source: asc-devkit examples}
copy_out_cycles: {value: 278, origin: derived, source: msKPP bandwidth curves}
fixpipe_cycles: {value: 136, origin: derived, source: msKPP bandwidth curves}
read_request_cycles: {value: 1.5, origin: fitted, range: [1, 2], source: asc-devkit examples}
write_request_cycles: {value: 2, origin: assumed, source: an address and a data beat}
requests_in_flight: {value: 256, origin: derived, source: asc-devkit examples}
plain_copy_windows: {value: 1, origin: assumed, source: no measurement tells the two kinds of copy apart}
writes_in_flight: {value: 64, origin: assumed, source: taken from A2}
hbm_efficiency: {value: 0.995, origin: fitted, range: [0.95, 1], source: asc-devkit examples}
hbm_rating_ratio: {value: 1, origin: derived, source: hbm_efficiency is fitted against this quoted peak}
hbm_burst_bytes: {value: 128, origin: derived, source: asc-devkit examples}
hbm_write_cost: {value: 1.4, origin: derived, source: element-wise operators larger than L2 on three chips}
hbm_queueing_cycles: {value: 25, origin: fitted, range: [10, 60], source: asc-devkit examples}
l2_bytes_per_cycle_per_aic: {value: 88, origin: fitted, range: [75, 120], source: asc-devkit examples}
l2_write_bytes_per_cycle_per_aic: {value: 100, origin: documented, source: CANN platform files}
l2_bank_hash_bits: {value: 14, origin: assumed, source: no measured pitch is unlucky}
l2_hit_cycles: {value: 260, origin: fitted, range: [140, 400], source: msKPP bandwidth curves}
l2_skew_cycles: {value: 20, origin: assumed, source: a tenth of a round trip}
l2_fill_cycles: {value: 300, origin: fitted, range: [150, 600], source: asc-devkit examples}
l2_bypass_cycles: {value: 550, origin: fitted, range: [150, 800], source: asc-devkit examples}
l2_fills_whole_lines: {value: 0, origin: derived, source: asc-devkit examples}
same_address_cycles: {value: 20, origin: fitted, range: [2, 400], source: asc-devkit examples}
l1_conflict_share: {value: 0.2, origin: derived, source: MTE1's times with one buffer and with two in asc-devkit examples}
queue_depth: {value: 32, origin: assumed, source: taken from A2}
flag_cycles: {value: 6, origin: derived, source: asc-devkit examples}
cross_core_flag_cycles: {value: 50, origin: assumed, source: inside a core group}
load_issue_cycles: {value: 1, origin: derived, source: msKPP bandwidth curves}
load_drain_cycles: {value: 25, origin: derived, source: asc-devkit examples}
mmad_issue_cycles: {value: 3, origin: derived, source: asc-devkit examples}
mmad_drain_cycles: {value: 89, origin: derived, source: asc-devkit examples}
vector_issue_cycles: {value: 1, origin: assumed, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_drain_cycles: {value: 8, origin: documented, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_scalar_cycles: {value: 0.5, origin: derived, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_binary_cycles: {value: 0.5, origin: derived, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_exp_cycles: {value: 2, origin: derived, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_div_cycles: {value: 2, origin: derived, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_multiply_add_cycles: {value: 0.5, origin: derived, source: asc-devkit vector tables}
vector_whole_reduce_cycles: {value: 1, origin: documented, source: asc-devkit vector tables}
vector_block_reduce_cycles: {value: 1, origin: documented, source: asc-devkit vector tables}
vector_transpose_cycles: {value: 1, origin: documented, source: asc-devkit vector tables}
vector_gather_cycles: {value: 2, origin: assumed, source: a load for each of two halves of a register}
vector_gather_mask_cycles: {value: 14, origin: assumed, source: A2's}
vector_sort_cycles: {value: 16, origin: assumed, source: A2's}
task_overhead_us: {value: 0.8, origin: derived, source: asc-devkit examples}
core_start_us: {value: 0.5, origin: derived, source: empty kernels take 1.1 to 1.5 us}
core_start_gap_us: {value: 0.03, origin: assumed, source: 'cores are started one by one, and faster than can be measured'}
code_fetch_share: {value: 0.06, origin: assumed, source: taken from A2}
profiler_generation: {value: 2, origin: documented, source: msopprof}
nd_to_nz_longest_stride_elements: {value: 1000000000000, origin: documented, source: asc-devkit DataCopy reference}
has_bf16_bias: {value: 1, origin: documented, source: CANN platform files}
dequantises_to_any_float: {value: 1, origin: assumed, source: its Fixpipe has more conversions than that of A2}
has_tile_loads: {value: 1, origin: documented, source: asc-devkit LoadData reference}
has_message_buffer: {value: 1, origin: documented, source: asc-devkit architecture specifications}
has_vector_registers: {value: 1, origin: documented, source: asc-devkit architecture specifications}
