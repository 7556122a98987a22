# What this family's code costs on A2.
grouped_start_up_cycles: {value: 3800, origin: fitted, source: scripts/refit-operators}
grouped_group_cycles: {value: 0, origin: fitted, source: scripts/refit-operators}
