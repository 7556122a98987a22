# What this family's code costs on the 950.
grouped_start_up_cycles: {value: 900, origin: fitted, range: [0, 3000], source: scripts/refit-operators}
grouped_group_cycles: {value: 510, origin: fitted, range: [0, 900], source: scripts/refit-operators}
