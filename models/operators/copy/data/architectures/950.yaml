# What this family's code costs on the 950.
copy_start_up_cycles: {value: 0, origin: assumed, source: the same copies cost the same in a user's kernel}
