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
l1_to_l0a_bytes_per_cycle: {value: 256, origin: documented, source: asc-devkit cube instruction tables}
l1_to_l0b_bytes_per_cycle: {value: 128, origin: documented, source: asc-devkit cube instruction tables}
l0c_to_gm_bytes_per_cycle: {value: 117, origin: derived, source: msKPP bandwidth curves}
l0c_to_ub_bytes_per_cycle: {value: 0, origin: documented, source: asc-devkit architecture specifications}
gm_to_l1_bytes_per_cycle: {value: 174, origin: derived, source: msKPP bandwidth curves}
hbm_efficiency: {value: 0.83, origin: fitted, range: [0.78, 0.9], source: asc-devkit examples}
l2_bytes_per_cycle_per_aic: {value: 125, origin: fitted, range: [90, 150], source: asc-devkit examples}
basic_start_up_cycles: {value: 200, origin: assumed, source: asc-devkit examples}
basic_call_cycles: {value: 20, origin: assumed, source: asc-devkit examples}
basic_tile_cycles: {value: 20, origin: assumed, source: asc-devkit examples}
basic_copy_cycles: {value: 20, origin: assumed, source: asc-devkit examples}
basic_step_cycles: {value: 40, origin: assumed, source: asc-devkit examples}
norm_start_up_cycles: {value: 4000, origin: assumed, source: asc-devkit examples}
norm_call_cycles: {value: 400, origin: assumed, source: asc-devkit examples}
norm_tile_cycles: {value: 300, origin: assumed, source: asc-devkit examples}
norm_copy_cycles: {value: 100, origin: assumed, source: asc-devkit examples}
norm_step_cycles: {value: 230, origin: assumed, source: asc-devkit examples}
norm_constant_start_up_cycles: {value: 1500, origin: assumed, source: asc-devkit examples}
norm_constant_call_cycles: {value: 200, origin: assumed, source: asc-devkit examples}
norm_constant_tile_cycles: {value: 150, origin: assumed, source: asc-devkit examples}
norm_constant_copy_cycles: {value: 70, origin: assumed, source: asc-devkit examples}
norm_constant_step_cycles: {value: 150, origin: assumed, source: asc-devkit examples}
mdl_start_up_cycles: {value: 4500, origin: assumed, source: asc-devkit examples}
mdl_call_cycles: {value: 400, origin: assumed, source: asc-devkit examples}
mdl_tile_cycles: {value: 400, origin: assumed, source: asc-devkit examples}
mdl_copy_cycles: {value: 300, origin: assumed, source: asc-devkit examples}
mdl_step_cycles: {value: 120, origin: assumed, source: asc-devkit examples}
mdl_constant_start_up_cycles: {value: 2000, origin: assumed, source: asc-devkit examples}
mdl_constant_call_cycles: {value: 200, origin: assumed, source: asc-devkit examples}
mdl_constant_tile_cycles: {value: 200, origin: assumed, source: asc-devkit examples}
mdl_constant_copy_cycles: {value: 200, origin: assumed, source: asc-devkit examples}
mdl_constant_step_cycles: {value: 90, origin: assumed, source: asc-devkit examples}
catlass_start_up_cycles: {value: 600, origin: assumed, source: asc-devkit examples}
catlass_call_cycles: {value: 200, origin: assumed, source: asc-devkit examples}
catlass_tile_cycles: {value: 50, origin: assumed, source: asc-devkit examples}
catlass_copy_cycles: {value: 40, origin: assumed, source: asc-devkit examples}
catlass_step_cycles: {value: 80, origin: assumed, source: asc-devkit examples}
kfc_start_up_cycles: {value: 1000, origin: assumed, source: asc-devkit examples}
kfc_post_cycles: {value: 100, origin: assumed, source: asc-devkit examples}
kfc_decode_cycles: {value: 100, origin: assumed, source: asc-devkit examples}
epilogue_tile_cycles: {value: 40, origin: assumed, source: asc-devkit examples}
