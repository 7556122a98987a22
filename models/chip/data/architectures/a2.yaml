# What the chips of the A2 architecture share. A fitted value here is where a fit starts; ../fitted/a2.yaml holds
# where it ended.
l1_kib: {value: 512, origin: documented, source: asc-devkit architecture specifications}
l0a_kib: {value: 64, origin: documented, source: asc-devkit architecture specifications}
l0b_kib: {value: 64, origin: documented, source: asc-devkit architecture specifications}
l0c_kib: {value: 128, origin: documented, source: asc-devkit architecture specifications}
bias_table_kib: {value: 1, origin: documented, source: asc-devkit architecture specifications}
ub_kib: {value: 192, origin: documented, source: asc-devkit architecture specifications}
cube_fp16_k_per_cycle: {value: 16, origin: documented, source: asc-devkit cube instruction tables}
cube_fp32_k_per_cycle: {value: 4, origin: documented, source: asc-devkit cube instruction tables}
cube_hf32_k_per_cycle: {value: 8, origin: documented, source: asc-devkit cube instruction tables}
cube_int8_k_per_cycle: {value: 32, origin: documented, source: asc-devkit cube instruction tables}
cube_fp8_k_per_cycle: {value: 0, origin: documented, source: asc-devkit cube instruction tables}
cube_int4_k_per_cycle: {value: 64, origin: documented, source: asc-devkit cube instruction tables}
cube_fp4_k_per_cycle: {value: 0, origin: documented, source: asc-devkit cube instruction tables}
l1_to_l0a_bytes_per_cycle: {value: 256, origin: documented, source: asc-devkit cube instruction tables}
l1_to_l0b_bytes_per_cycle: {value: 128, origin: documented, source: asc-devkit cube instruction tables}
l0c_to_gm_bytes_per_cycle: {value: 86, origin: documented, source: CANN platform files}
l0c_to_ub_bytes_per_cycle: {value: 0, origin: documented, source: asc-devkit architecture specifications}
l0c_to_l1_bytes_per_cycle: {value: 128, origin: documented, source: asc-devkit cube instruction tables}
ub_to_l1_bytes_per_cycle: {value: 0, origin: documented, source: asc-devkit architecture specifications}
gm_to_l1_bytes_per_cycle: {value: 174, origin: derived, source: msKPP bandwidth curves}
nd_to_nz_bytes_per_cycle: {value: 135, origin: fitted, range: [100, 174], source: msKPP bandwidth curves}
gm_to_ub_bytes_per_cycle: {value: 126, origin: derived, source: msKPP bandwidth curves}
ub_to_gm_bytes_per_cycle: {value: 64, origin: documented, source: CANN platform files}
l1_to_bias_table_bytes_per_cycle: {value: 32, origin: documented, source: asc-devkit cube instruction tables}
copy_in_cycles: {value: 21, origin: derived, source: asc-devkit examples}
copy_out_cycles: {value: 155, origin: derived, source: msKPP bandwidth curves}
fixpipe_cycles: {value: 85, origin: derived, source: msKPP bandwidth curves}
read_request_cycles: {value: 1, origin: assumed, source: one request a cycle}
write_request_cycles: {value: 2, origin: assumed, source: an address and a data beat}
requests_in_flight: {value: 64, origin: derived, source: asc-devkit examples}
plain_copy_windows: {value: 2, origin: derived, source: NZ against ND weights in CATLASS's guide}
writes_in_flight: {value: 64, origin: assumed, source: as for reads}
hbm_efficiency: {value: 0.83, origin: fitted, range: [0.8, 0.87], source: asc-devkit examples}
hbm_rating_ratio: {value: 1, origin: derived, source: hbm_efficiency is fitted against this quoted peak}
hbm_burst_bytes: {value: 185, origin: fitted, range: [128, 256], source: asc-devkit examples}
hbm_write_cost: {value: 1.4, origin: derived, source: element-wise operators larger than L2 on three chips}
hbm_queueing_cycles: {value: 20, origin: fitted, range: [10, 60], source: asc-devkit examples}
l2_bytes_per_cycle_per_aic: {value: 110, origin: fitted, range: [94, 150], source: asc-devkit examples}
l2_write_bytes_per_cycle_per_aic: {value: 86, origin: documented, source: CANN platform files}
l2_bank_hash_bits: {value: 8, origin: derived, source: library products lose time from a pitch of 16 KiB on}
l2_hit_cycles: {value: 214, origin: fitted, range: [140, 280], source: msKPP bandwidth curves}
l2_skew_cycles: {value: 20, origin: assumed, source: a tenth of a round trip}
l2_fill_cycles: {value: 400, origin: fitted, range: [150, 600], source: asc-devkit examples}
l2_bypass_cycles: {value: 270, origin: fitted, range: [150, 600], source: asc-devkit examples}
l2_fills_whole_lines: {value: 1, origin: derived, source: asc-devkit examples}
same_address_cycles: {value: 150, origin: fitted, range: [2, 400], source: asc-devkit examples}
l1_conflict_share: {value: 0.2, origin: derived, source: MTE1's times with one buffer and with two in asc-devkit examples}
queue_depth: {value: 32, origin: documented, source: asc-devkit hardware constraints}
flag_cycles: {value: 6, origin: derived, source: asc-devkit examples}
cross_core_flag_cycles: {value: 300, origin: assumed, source: about one trip through the interconnect}
load_issue_cycles: {value: 2, origin: derived, source: msKPP bandwidth curves}
load_drain_cycles: {value: 43, origin: derived, source: asc-devkit examples}
mmad_issue_cycles: {value: 9, origin: derived, source: asc-devkit examples}
mmad_drain_cycles: {value: 53, origin: derived, source: asc-devkit examples}
vector_issue_cycles: {value: 1, origin: assumed, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_drain_cycles: {value: 26, origin: documented, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_scalar_cycles: {value: 1, origin: documented, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_binary_cycles: {value: 2, origin: derived, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_exp_cycles: {value: 2, origin: documented, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_div_cycles: {value: 4, origin: derived, source: 'asc-devkit vector tables, and the pto-isa cost model'}
vector_multiply_add_cycles: {value: 6, origin: derived, source: msKPP instruction curves}
vector_whole_reduce_cycles: {value: 7, origin: documented, source: asc-devkit vector tables}
vector_block_reduce_cycles: {value: 1, origin: documented, source: asc-devkit vector tables}
vector_transpose_cycles: {value: 1, origin: documented, source: asc-devkit vector tables}
vector_gather_cycles: {value: 12, origin: derived, source: msKPP instruction curves}
vector_gather_mask_cycles: {value: 14, origin: derived, source: msKPP instruction curves}
vector_sort_cycles: {value: 16, origin: derived, source: msKPP instruction curves}
task_overhead_us: {value: 0.6, origin: derived, source: asc-devkit examples}
core_start_us: {value: 0.5, origin: derived, source: empty kernels take 1.1 to 1.5 us}
core_start_gap_us: {value: 0.03, origin: assumed, source: 'cores are started one by one, and faster than can be measured'}
code_fetch_share: {value: 0.04, origin: fitted, range: [0, 0.2], source: asc-devkit examples}
profiler_generation: {value: 1, origin: documented, source: msopprof}
nd_to_nz_longest_stride_elements: {value: 65535, origin: documented, source: asc-devkit DataCopy reference}
has_bf16_bias: {value: 0, origin: documented, source: CANN platform files}
dequantises_to_any_float: {value: 0, origin: documented, source: CANN platform files}
has_tile_loads: {value: 0, origin: documented, source: asc-devkit LoadData reference}
has_message_buffer: {value: 0, origin: documented, source: asc-devkit architecture specifications}
has_vector_registers: {value: 0, origin: documented, source: asc-devkit architecture specifications}
