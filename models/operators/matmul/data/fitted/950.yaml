basic_step_cycles: 30.5
norm_step_cycles: 239
mdl_copy_cycles: 401.9
mdl_step_cycles: 29.4
mdl_constant_step_cycles: 44.4
