# What this family's code costs on the 950.
attention_start_up_cycles: {value: 1000, origin: fitted, range: [0, 3000], source: scripts/refit-operators}
attention_task_cycles: {value: 100, origin: fitted, range: [0, 1500], source: scripts/refit-operators}
attention_step_cycles: {value: 120, origin: assumed, source: a copy and a step of the library's Matmul}
attention_piece_cycles: {value: 180, origin: fitted, range: [0, 600], source: scripts/refit-operators}
attention_page_cycles: {value: 30, origin: assumed, source: a load from the data cache}
