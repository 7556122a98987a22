# What this family's code costs on A2.
vector_op_start_up_cycles: {value: 150, origin: fitted, range: [0, 900], source: scripts/refit-operators}
vector_op_rows_start_up_cycles: {value: 4000, origin: fitted, range: [0, 6000], source: scripts/refit-operators}
vector_op_tile_cycles: {value: 60, origin: fitted, range: [0, 600], source: scripts/refit-operators}
