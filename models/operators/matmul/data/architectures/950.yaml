# What this family's code costs on the 950. A fitted value here is where a fit starts; ../fitted/ holds where it ended.
basic_start_up_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
basic_call_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
basic_tile_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
basic_copy_cycles: {value: 20, origin: assumed, source: in proportion to the fitted costs}
basic_step_cycles: {value: 35, origin: fitted, range: [5, 120], source: asc-devkit examples}
norm_start_up_cycles: {value: 2800, origin: assumed, source: taken from A2}
norm_call_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
norm_tile_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
norm_copy_cycles: {value: 100, origin: assumed, source: in proportion to the fitted costs}
norm_step_cycles: {value: 240, origin: fitted, range: [100, 400], source: asc-devkit examples}
norm_constant_start_up_cycles: {value: 1000, origin: assumed, source: in proportion to the fitted costs}
norm_constant_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
norm_constant_tile_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
norm_constant_copy_cycles: {value: 70, origin: assumed, source: in proportion to the fitted costs}
norm_constant_step_cycles: {value: 150, origin: assumed, source: in proportion to the fitted costs}
mdl_start_up_cycles: {value: 2800, origin: assumed, source: taken from A2}
mdl_call_cycles: {value: 400, origin: assumed, source: in proportion to the fitted costs}
mdl_tile_cycles: {value: 800, origin: assumed, source: taken from A2}
mdl_copy_cycles: {value: 400, origin: fitted, range: [50, 600], source: asc-devkit examples}
mdl_step_cycles: {value: 40, origin: fitted, range: [10, 250], source: asc-devkit examples}
mdl_constant_start_up_cycles: {value: 300, origin: assumed, source: taken from A2}
mdl_constant_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
mdl_constant_tile_cycles: {value: 600, origin: assumed, source: taken from A2}
mdl_constant_copy_cycles: {value: 220, origin: assumed, source: in proportion to the fitted costs}
mdl_constant_step_cycles: {value: 45, origin: fitted, range: [10, 250], source: asc-devkit examples}
catlass_start_up_cycles: {value: 600, origin: assumed, source: in proportion to the fitted costs}
catlass_call_cycles: {value: 200, origin: assumed, source: in proportion to the fitted costs}
catlass_tile_cycles: {value: 50, origin: assumed, source: in proportion to the fitted costs}
catlass_copy_cycles: {value: 40, origin: assumed, source: in proportion to the fitted costs}
catlass_step_cycles: {value: 80, origin: assumed, source: in proportion to the fitted costs}
library_start_up_cycles: {value: 600, origin: assumed, source: taken from CATLASS}
library_call_cycles: {value: 200, origin: assumed, source: taken from CATLASS}
library_tile_cycles: {value: 50, origin: assumed, source: taken from CATLASS}
library_copy_cycles: {value: 40, origin: assumed, source: taken from CATLASS}
library_step_cycles: {value: 80, origin: assumed, source: taken from CATLASS}
kfc_start_up_cycles: {value: 500, origin: assumed, source: taken from A2}
kfc_post_cycles: {value: 100, origin: assumed, source: sixteen stores and their set-up}
kfc_decode_cycles: {value: 100, origin: assumed, source: taken from A2}
epilogue_tile_cycles: {value: 30, origin: derived, source: asc-devkit examples}
constant_tiling_keeps_a_in_l0: {value: 0, origin: documented, source: asc-devkit Matmul source}
catlass_l0c_buffers: {value: 2, origin: documented, source: CATLASS source}
library_slides_window: {value: 1, origin: documented, source: ops-nn MatMulV3 source}
library_has_strips: {value: 0, origin: documented, source: ops-nn MatMulV3 source}
quantised_start_up_cycles: {value: 400, origin: fitted, range: [0, 3000], source: scripts/refit-operators}
quantised_mixed_start_up_cycles: {value: 700, origin: fitted, range: [0, 3000], source: scripts/refit-operators}
split_a_start_up_cycles: {value: 2000, origin: assumed, source: no kernel of the library splits A here}
quantised_piece_cycles: {value: 100, origin: assumed, source: a few calls of the vector API}
