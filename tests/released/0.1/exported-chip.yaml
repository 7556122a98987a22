base: Ascend910B4
# Core clock
clock_ghz: {value: 1.65, origin: derived, source: "read from boards; the platform file says 1.5"}
# Cube cores
aics: {value: 20, origin: documented, source: CANN platform files}
# Vector cores: one or two for each AIC
aivs: {value: 40, origin: documented, source: CANN platform files}
# Shared L2
l2_mib: {value: 96, origin: documented, source: CANN platform files}
# HBM capacity
hbm_gib: {value: 32, origin: documented, source: CANN platform files}
# HBM bandwidth on the data sheet
hbm_peak_tbps: {value: 0.8, origin: derived, source: asc-devkit guide}
# L1 of an AIC
l1_kib: {value: 512, origin: documented, source: asc-devkit architecture specifications}
# L0A
l0a_kib: {value: 64, origin: documented, source: asc-devkit architecture specifications}
# L0B
l0b_kib: {value: 64, origin: documented, source: asc-devkit architecture specifications}
# L0C
l0c_kib: {value: 128, origin: documented, source: asc-devkit architecture specifications}
# Bias table
bias_table_kib: {value: 1, origin: documented, source: asc-devkit architecture specifications}
# UB of an AIV
ub_kib: {value: 192, origin: documented, source: asc-devkit architecture specifications}
# K that the cube covers in a cycle for a 16 by 16 piece: fp16 and bf16
cube_fp16_k_per_cycle: {value: 16, origin: documented, source: asc-devkit cube instruction tables}
# The same for fp32
cube_fp32_k_per_cycle: {value: 4, origin: documented, source: asc-devkit cube instruction tables}
# The same for fp32 in HF32 mode
cube_hf32_k_per_cycle: {value: 8, origin: documented, source: asc-devkit cube instruction tables}
# The same for int8
cube_int8_k_per_cycle: {value: 32, origin: documented, source: asc-devkit cube instruction tables}
# The same for fp8 and hif8; 0 if the cube lacks them
cube_fp8_k_per_cycle: {value: 0, origin: documented, source: asc-devkit cube instruction tables}
# MTE1 into L0A
l1_to_l0a_bytes_per_cycle: {value: 256, origin: documented, source: asc-devkit cube instruction tables}
# MTE1 into L0B
l1_to_l0b_bytes_per_cycle: {value: 128, origin: documented, source: asc-devkit cube instruction tables}
# Fixpipe, and an AIC's MTE3, into GM
l0c_to_gm_bytes_per_cycle: {value: 75, origin: fitted, range: [75, 128], source: msKPP bandwidth curves}
# Fixpipe into each UB; 0 if there is no such path
l0c_to_ub_bytes_per_cycle: {value: 0, origin: documented, source: asc-devkit architecture specifications}
# MTE2 of an AIC, copying as stored
gm_to_l1_bytes_per_cycle: {value: 174, origin: derived, source: msKPP bandwidth curves}
# MTE2 of an AIC, converting ND to NZ
nd_to_nz_bytes_per_cycle: {value: 143.7, origin: fitted, range: [100, 174], source: msKPP bandwidth curves}
# MTE2 of an AIV
gm_to_ub_bytes_per_cycle: {value: 126, origin: derived, source: msKPP bandwidth curves}
# MTE3
ub_to_gm_bytes_per_cycle: {value: 64, origin: documented, source: CANN platform files}
# MTE1 into the bias table
l1_to_bias_table_bytes_per_cycle: {value: 32, origin: documented, source: asc-devkit cube instruction tables}
# The least time from one instruction to the next on MTE2, and on an AIC's MTE3
copy_in_cycles: {value: 21, origin: derived, source: asc-devkit examples}
# The same for an AIV's MTE3
copy_out_cycles: {value: 155, origin: derived, source: msKPP bandwidth curves}
# The same for Fixpipe into GM
fixpipe_cycles: {value: 85, origin: derived, source: msKPP bandwidth curves}
# The least time from one read request of a port to the next
read_request_cycles: {value: 1, origin: assumed, source: one request a cycle}
# The same for writes, and so for each row of a Fixpipe
write_request_cycles: {value: 2, origin: assumed, source: an address and a data beat}
# Requests that a port may have outstanding
requests_in_flight: {value: 64, origin: derived, source: asc-devkit examples}
# The share of its peak that HBM sustains
hbm_efficiency: {value: 0.82254, origin: fitted, range: [0.8, 0.87], source: asc-devkit examples}
# A shorter read keeps HBM busy as long as one of this size
hbm_burst_bytes: {value: 186.2, origin: fitted, range: [128, 256], source: asc-devkit examples}
# The wait for HBM at half its load
hbm_queueing_cycles: {value: 21.22, origin: fitted, range: [0, 60], source: asc-devkit examples}
# L2's read bandwidth, for each AIC that the chip has
l2_bytes_per_cycle_per_aic: {value: 121.28, origin: fitted, range: [94, 150], source: asc-devkit examples}
# The same for writes
l2_write_bytes_per_cycle_per_aic: {value: 86, origin: documented, source: CANN platform files}
# The wait for L2 at half its load
l2_queueing_cycles: {value: 0.03, origin: fitted, range: [0, 60], source: asc-devkit examples}
# The round trip of a hit
l2_hit_cycles: {value: 218.3, origin: fitted, range: [140, 280], source: msKPP bandwidth curves}
# What a miss takes beyond a hit
l2_fill_cycles: {value: 419.3, origin: fitted, range: [150, 600], source: asc-devkit examples}
# What a read that bypasses L2 takes beyond a hit
l2_bypass_cycles: {value: 245.9, origin: fitted, range: [150, 600], source: asc-devkit examples}
# 1 if a miss fetches its whole 512 B line, 0 if only its 128 B sectors
l2_fills_whole_lines: {value: 1, origin: derived, source: asc-devkit examples}
# How long one core's access keeps other cores off a line
same_address_cycles: {value: 200.9, origin: fitted, range: [2, 400], source: asc-devkit examples}
# The same among cores that waited for one fill
fill_turn_cycles: {value: 20, origin: assumed, source: a few cycles for each reply}
# The same for an AIC's access that bypasses L2
aic_bypass_same_address_cycles: {value: 325, origin: fitted, range: [2, 1200], source: asc-devkit examples}
# The same for an AIV's
aiv_bypass_same_address_cycles: {value: 796, origin: fitted, range: [2, 1200], source: asc-devkit examples}
# The L2 time that each 16 KiB of power of two in a stride adds, as a share: such rows fall unevenly on the banks
l2_stride_aliasing: {value: 0.745, origin: fitted, range: [0, 1], source: asc-devkit examples}
# A request of a row that starts inside a 32 B word keeps L2 busy as long as this many bytes
misaligned_request_bytes: {value: 2054, origin: fitted, range: [512, 4096], source: asc-devkit examples}
# Instructions that a pipe's queue holds
queue_depth: {value: 32, origin: documented, source: asc-devkit hardware constraints}
# From a set_flag to the release of its wait_flag
flag_cycles: {value: 6, origin: derived, source: asc-devkit examples}
# The same for a cross-core flag
cross_core_flag_cycles: {value: 300, origin: assumed, source: about one trip through the interconnect}
# What each LoadData adds to a busy MTE1
load_issue_cycles: {value: 2, origin: derived, source: msKPP bandwidth curves}
# From the end of a LoadData until its data can be used
load_drain_cycles: {value: 43, origin: derived, source: asc-devkit examples}
# What each Mmad adds to a busy cube
mmad_issue_cycles: {value: 9, origin: derived, source: asc-devkit examples}
# From the end of an Mmad until its buffers are free
mmad_drain_cycles: {value: 53, origin: derived, source: asc-devkit examples}
# What each instruction adds to a busy vector unit
vector_issue_cycles: {value: 1, origin: assumed, source: "asc-devkit vector tables, and the pto-isa cost model"}
# From the end of a vector instruction until its result can be used
vector_drain_cycles: {value: 26, origin: documented, source: "asc-devkit vector tables, and the pto-isa cost model"}
# Adds, Muls, LeakyRelu, Cast and Duplicate, for 256 B
vector_scalar_cycles: {value: 1, origin: documented, source: "asc-devkit vector tables, and the pto-isa cost model"}
# Add and Mul, for 256 B
vector_binary_cycles: {value: 2, origin: derived, source: "asc-devkit vector tables, and the pto-isa cost model"}
# Exp, for 64 elements
vector_exp_cycles: {value: 2, origin: documented, source: "asc-devkit vector tables, and the pto-isa cost model"}
# Div, for 64 elements
vector_div_cycles: {value: 4, origin: derived, source: "asc-devkit vector tables, and the pto-isa cost model"}
# The part of a task's duration that is outside every core's time
task_overhead_us: {value: 0.6, origin: derived, source: asc-devkit examples}
# From a core's start to its first instruction
core_start_us: {value: 0.5, origin: derived, source: empty kernels take 1.1 to 1.5 us}
# From the start of one core group to the next
core_start_gap_us: {value: 0.03, origin: assumed, source: "cores are started one by one, and faster than can be measured"}
# The share by which each other core, fetching the same code, lengthens start-up
code_fetch_share: {value: 0.0473, origin: fitted, range: [0, 0.2], source: asc-devkit examples}
# The profiler's fixed peak for GM to L1
profiler_gm_to_l1_gibps: {value: 222, origin: documented, source: msopprof}
# The profiler's fixed peak for L0C to GM
profiler_l0c_to_gm_gibps: {value: 190.7, origin: documented, source: msopprof}
# The profiler's fixed peak for GM to UB
profiler_gm_to_ub_gibps: {value: 195.27, origin: documented, source: msopprof}
# The profiler's fixed peak for UB to GM
profiler_ub_to_gm_gibps: {value: 176.75, origin: documented, source: msopprof}
# Scalar work of a hand-written kernel, once for each core
basic_start_up_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of a hand-written kernel, for each block
basic_call_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of a hand-written kernel, for each tile of C
basic_tile_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of a hand-written kernel, for each copy into L1
basic_copy_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of a hand-written kernel, for each Mmad
basic_step_cycles: {value: 51.5, origin: fitted, range: [5, 120], source: asc-devkit examples}
# Scalar work of Norm, once for each core
norm_start_up_cycles: {value: 2905, origin: fitted, range: [1000, 9000], source: asc-devkit examples}
# Scalar work of Norm, for each block
norm_call_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of Norm, for each tile of C
norm_tile_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of Norm, for each copy into L1
norm_copy_cycles: {value: 100, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of Norm, for each Mmad
norm_step_cycles: {value: 227.5, origin: fitted, range: [100, 400], source: asc-devkit examples}
# Scalar work of Norm with a constant tiling, once for each core
norm_constant_start_up_cycles: {value: 1000, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of Norm with a constant tiling, for each block
norm_constant_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of Norm with a constant tiling, for each tile of C
norm_constant_tile_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of Norm with a constant tiling, for each copy into L1
norm_constant_copy_cycles: {value: 70, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of Norm with a constant tiling, for each Mmad
norm_constant_step_cycles: {value: 150, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of MDL, once for each core
mdl_start_up_cycles: {value: 2472, origin: fitted, range: [1000, 9000], source: asc-devkit examples}
# Scalar work of MDL, for each block
mdl_call_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of MDL, for each tile of C
mdl_tile_cycles: {value: 758, origin: fitted, range: [100, 2000], source: asc-devkit examples}
# Scalar work of MDL, for each copy into L1
mdl_copy_cycles: {value: 249.1, origin: fitted, range: [50, 500], source: asc-devkit examples}
# Scalar work of MDL, for each Mmad
mdl_step_cycles: {value: 140.3, origin: fitted, range: [20, 250], source: asc-devkit examples}
# Scalar work of MDL with a constant tiling, once for each core
mdl_constant_start_up_cycles: {value: 148, origin: fitted, range: [100, 6000], source: asc-devkit examples}
# Scalar work of MDL with a constant tiling, for each block
mdl_constant_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of MDL with a constant tiling, for each tile of C
mdl_constant_tile_cycles: {value: 821, origin: fitted, range: [100, 2000], source: asc-devkit examples}
# Scalar work of MDL with a constant tiling, for each copy into L1
mdl_constant_copy_cycles: {value: 180, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of MDL with a constant tiling, for each Mmad
mdl_constant_step_cycles: {value: 86.2, origin: fitted, range: [20, 250], source: asc-devkit examples}
# Scalar work of CATLASS, once for each core
catlass_start_up_cycles: {value: 600, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of CATLASS, for each block
catlass_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of CATLASS, for each tile of C
catlass_tile_cycles: {value: 50, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of CATLASS, for each copy into L1
catlass_copy_cycles: {value: 40, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of CATLASS, for each Mmad
catlass_step_cycles: {value: 80, origin: assumed, source: in proportion to the fitted costs}
# Scalar work of a copy benchmark, once for each core
copy_start_up_cycles: {value: 5160, origin: fitted, range: [200, 6000], source: asc-devkit examples}
# Scalar work to set up the KFC client or server
kfc_start_up_cycles: {value: 100, origin: fitted, range: [100, 4000], source: asc-devkit examples}
# Scalar work to fill in a message
kfc_post_cycles: {value: 100, origin: assumed, source: sixteen stores and their set-up}
# Scalar work to decode a message
kfc_decode_cycles: {value: 92.7, origin: fitted, range: [30, 300], source: asc-devkit examples}
# An AIV's scalar work for each piece of C
epilogue_tile_cycles: {value: 30, origin: derived, source: asc-devkit examples}
