chip: Ascend910B2
l2: [up.a]
repeat: 3
gap_us: 1
steps:
  - {name: up, matmul: {m: 32, n: 64, k: 32}, tiling: {baseM: 16}, measured: {task_duration_us: 5}}
  - {name: sum, fixed_us: 4.5, reads_bytes: 64, writes_bytes: 4096, input: up.c}
  - {matmul: {m: 16, n: 64, k: 32}, input: [{part_of: up}, sum]}
