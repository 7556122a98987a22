# What this family's code costs on the 950.
grouped_start_up_cycles: {value: 900, origin: fitted, source: scripts/refit-operators}
grouped_group_cycles: {value: 510, origin: fitted, source: scripts/refit-operators}
