# What this family's code costs on A2. A fitted value here is where a fit starts; ../fitted/ holds where it ended.
basic_start_up_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
basic_call_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
basic_tile_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
basic_copy_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
basic_step_cycles: {value: 40, origin: fitted, range: [5, 120], source: asc-devkit examples}
norm_start_up_cycles: {value: 2800, origin: fitted, range: [1000, 9000], source: asc-devkit examples}
norm_call_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
norm_tile_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
norm_copy_cycles: {value: 100, origin: assumed, source: in proportion to the fitted costs}
norm_step_cycles: {value: 230, origin: fitted, range: [100, 400], source: asc-devkit examples}
norm_constant_start_up_cycles: {value: 1000, origin: assumed, source: in proportion to the fitted costs}
norm_constant_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
norm_constant_tile_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
norm_constant_copy_cycles: {value: 70, origin: assumed, source: in proportion to the fitted costs}
norm_constant_step_cycles: {value: 150, origin: assumed, source: in proportion to the fitted costs}
mdl_start_up_cycles: {value: 2800, origin: fitted, range: [1000, 9000], source: asc-devkit examples}
mdl_call_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
mdl_tile_cycles: {value: 800, origin: fitted, range: [100, 2000], source: asc-devkit examples}
mdl_copy_cycles: {value: 280, origin: fitted, range: [50, 500], source: asc-devkit examples}
mdl_step_cycles: {value: 110, origin: fitted, range: [20, 250], source: asc-devkit examples}
mdl_constant_start_up_cycles: {value: 300, origin: fitted, range: [100, 6000], source: asc-devkit examples}
mdl_constant_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
mdl_constant_tile_cycles: {value: 600, origin: fitted, range: [100, 2000], source: asc-devkit examples}
mdl_constant_copy_cycles: {value: 180, origin: assumed, source: in proportion to the fitted costs}
mdl_constant_step_cycles: {value: 90, origin: fitted, range: [20, 250], source: asc-devkit examples}
catlass_start_up_cycles: {value: 2000, origin: fitted, range: [200, 3000], source: CATLASS's guide}
catlass_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
catlass_tile_cycles: {value: 50, origin: assumed, source: in proportion to the fitted costs}
catlass_copy_cycles: {value: 40, origin: assumed, source: in proportion to the fitted costs}
catlass_step_cycles: {value: 80, origin: assumed, source: in proportion to the fitted costs}
library_start_up_cycles: {value: 2500, origin: derived, source: the median error on timings of the library}
library_call_cycles: {value: 100, origin: derived, source: scalar times in profiles of MatMulV3}
library_tile_cycles: {value: 200, origin: derived, source: scalar times in profiles of MatMulV3}
library_copy_cycles: {value: 250, origin: assumed, source: taken from MDL}
library_step_cycles: {value: 120, origin: derived, source: scalar times in profiles of MatMulV3}
kfc_start_up_cycles: {value: 500, origin: fitted, range: [100, 4000], source: asc-devkit examples}
kfc_post_cycles: {value: 100, origin: assumed, source: sixteen stores and their set-up}
kfc_decode_cycles: {value: 100, origin: fitted, range: [30, 300], source: asc-devkit examples}
epilogue_tile_cycles: {value: 30, origin: derived, source: asc-devkit examples}
constant_tiling_keeps_a_in_l0: {value: 1, origin: documented, source: asc-devkit Matmul source}
catlass_l0c_buffers: {value: 1, origin: documented, source: CATLASS source}
library_slides_window: {value: 0, origin: documented, source: ops-nn MatMulV3 source}
library_has_strips: {value: 1, origin: documented, source: ops-nn MatMulV3 source}
quantised_start_up_cycles: {value: 750, origin: fitted, range: [0, 4500], source: scripts/refit-operators}
quantised_mixed_start_up_cycles: {value: 10200, origin: fitted, range: [0, 18000], source: scripts/refit-operators}
split_a_start_up_cycles: {value: 4200, origin: fitted, range: [0, 18000], source: scripts/refit-operators}
quantised_piece_cycles: {value: 300, origin: assumed, source: a few calls of the vector API}
