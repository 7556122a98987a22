# What this family's code costs on A2.
grouped_start_up_cycles: {value: 3800, origin: fitted, range: [0, 6000], source: scripts/refit-operators}
grouped_group_cycles: {value: 0, origin: fitted, range: [0, 1500], source: scripts/refit-operators}
