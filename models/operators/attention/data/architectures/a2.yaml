# What this family's code costs on A2.
attention_start_up_cycles: {value: 8800, origin: fitted, range: [0, 12000], source: scripts/refit-operators}
attention_task_cycles: {value: 2800, origin: fitted, range: [0, 3000], source: scripts/refit-operators}
attention_step_cycles: {value: 370, origin: assumed, source: a copy and a step of the library's Matmul}
attention_piece_cycles: {value: 600, origin: derived, source: the AIVs' scalar time in a profile of FlashAttentionScore}
attention_page_cycles: {value: 30, origin: assumed, source: a load from the data cache}
