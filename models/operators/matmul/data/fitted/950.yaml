basic_step_cycles: 30.5
norm_step_cycles: 238.9
mdl_copy_cycles: 401.4
mdl_step_cycles: 29.3
mdl_constant_step_cycles: 44.4
