# What this family's code costs on the 950.
vector_op_start_up_cycles: {value: 0, origin: fitted, source: scripts/refit-operators}
vector_op_rows_start_up_cycles: {value: 300, origin: fitted, source: scripts/refit-operators}
vector_op_tile_cycles: {value: 0, origin: fitted, source: scripts/refit-operators}
