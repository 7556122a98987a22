# What this family's code costs on the 950.
grouped_start_up_cycles: {value: 1500, origin: assumed, source: x}
grouped_group_cycles: {value: 200, origin: assumed, source: x}
