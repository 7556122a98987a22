# What this family's code costs on the 950.
attention_start_up_cycles: {value: 1500, origin: assumed, source: x}
attention_task_cycles: {value: 300, origin: assumed, source: x}
attention_step_cycles: {value: 150, origin: assumed, source: x}
attention_piece_cycles: {value: 100, origin: assumed, source: x}
attention_page_cycles: {value: 30, origin: assumed, source: x}
