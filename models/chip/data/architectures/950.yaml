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
l1_to_l0a_bytes_per_cycle: {value: 256, origin: documented, source: asc-devkit cube instruction tables}
l1_to_l0b_bytes_per_cycle: {value: 256, origin: documented, source: asc-devkit cube instruction tables}
l0c_to_gm_bytes_per_cycle: {value: 93, origin: derived, source: msKPP bandwidth curves}
l0c_to_ub_bytes_per_cycle: {value: 128, origin: documented, source: asc-devkit cube instruction tables}
gm_to_l1_bytes_per_cycle: {value: 121, origin: derived, source: msKPP bandwidth curves}
nd_to_nz_bytes_per_cycle: {value: 90, origin: fitted, range: [75, 121], source: msKPP bandwidth curves}
gm_to_ub_bytes_per_cycle: {value: 61, origin: derived, source: msKPP bandwidth curves}
ub_to_gm_bytes_per_cycle: {value: 47, origin: derived, source: msKPP bandwidth curves}
l1_to_bias_table_bytes_per_cycle: {value: 32, origin: documented, source: asc-devkit cube instruction tables}
copy_in_cycles: {value: 39, origin: derived, source: asc-devkit examples}
copy_out_cycles: {value: 278, origin: derived, source: msKPP bandwidth curves}
fixpipe_cycles: {value: 136, origin: derived, source: msKPP bandwidth curves}
read_request_cycles: {value: 1, origin: assumed, source: one request a cycle}
write_request_cycles: {value: 2, origin: assumed, source: an address and a data beat}
requests_in_flight: {value: 256, origin: derived, source: asc-devkit examples}
hbm_efficiency: {value: 0.995, origin: fitted, range: [0.95, 1], source: asc-devkit examples}
hbm_burst_bytes: {value: 128, origin: derived, source: asc-devkit examples}
hbm_queueing_cycles: {value: 5, origin: fitted, range: [0, 60], source: asc-devkit examples}
l2_bytes_per_cycle_per_aic: {value: 88, origin: fitted, range: [80, 120], source: asc-devkit examples}
l2_write_bytes_per_cycle_per_aic: {value: 100, origin: documented, source: CANN platform files}
l2_queueing_cycles: {value: 5, origin: fitted, range: [0, 60], source: asc-devkit examples}
l2_hit_cycles: {value: 220, origin: fitted, range: [140, 400], source: msKPP bandwidth curves}
l2_fill_cycles: {value: 380, origin: fitted, range: [150, 600], source: asc-devkit examples}
l2_bypass_cycles: {value: 350, origin: fitted, range: [150, 600], source: asc-devkit examples}
l2_fills_whole_lines: {value: 0, origin: derived, source: asc-devkit examples}
same_address_cycles: {value: 100, origin: fitted, range: [2, 400], source: asc-devkit examples}
fill_turn_cycles: {value: 20, origin: assumed, source: a few cycles for each reply}
aic_bypass_same_address_cycles: {value: 950, origin: fitted, range: [2, 1500], source: asc-devkit examples}
aiv_bypass_same_address_cycles: {value: 50, origin: fitted, range: [2, 1200], source: asc-devkit examples}
l2_stride_aliasing: {value: 0, origin: assumed, source: no measurement shows it}
misaligned_request_bytes: {value: 800, origin: fitted, range: [512, 4096], source: asc-devkit examples}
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
task_overhead_us: {value: 0.8, origin: derived, source: asc-devkit examples}
core_start_us: {value: 0.5, origin: derived, source: empty kernels take 1.1 to 1.5 us}
core_start_gap_us: {value: 0.03, origin: assumed, source: 'cores are started one by one, and faster than can be measured'}
code_fetch_share: {value: 0.04, origin: assumed, source: taken from A2}
profiler_generation: {value: 2, origin: documented, source: msopprof}
nd_to_nz_longest_stride_elements: {value: 1000000000000, origin: documented, source: asc-devkit DataCopy reference}
has_tile_loads: {value: 1, origin: documented, source: asc-devkit LoadData reference}
has_message_buffer: {value: 1, origin: documented, source: asc-devkit architecture specifications}
has_vector_registers: {value: 1, origin: documented, source: asc-devkit architecture specifications}
