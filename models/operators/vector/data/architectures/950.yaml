# What this family's code costs on the 950.
vector_op_start_up_cycles: {value: 0, origin: fitted, range: [0, 900], source: scripts/refit-operators}
vector_op_rows_start_up_cycles: {value: 300, origin: fitted, range: [0, 1500], source: scripts/refit-operators}
vector_op_tile_cycles: {value: 0, origin: fitted, range: [0, 600], source: scripts/refit-operators}
