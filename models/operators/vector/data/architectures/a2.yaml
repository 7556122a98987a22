# What this family's code costs on A2.
vector_op_start_up_cycles: {value: 200, origin: assumed, source: a few instructions}
vector_op_rows_start_up_cycles: {value: 3000, origin: assumed, source: a few instructions}
vector_op_transpose_start_up_cycles: {value: 5000, origin: assumed, source: a few instructions}
vector_op_tile_cycles: {value: 100, origin: assumed, source: a few instructions}
vector_op_row_cycles: {value: 50, origin: assumed, source: a few instructions}
