#tiling.baseK=32
version: 1
name: "every key \u00e9"
description: |
  Two lines
  of text.
chip: {base: 910b4, l2_mib: 48}
l2: [a]
matmul: {m: 1_000, n: 520, k: 2048, batch: 2, a: {dtype: half, transpose: yes}, b: {format: nz, l2: bypass}, c: fp32, bias: true}
tiling: {cores: 8, single_core: [256, 256, 1024], base: [128, 128, 64], step_m: 1, step_n: 1, step_ka: 2, step_kb: 2, depth_a1: 4, depth_b1: 4, db_l0a: 2, db_l0b: 2, db_l0c: 1, iterate_order: n}
schedule: {template: mdl, k_stagger: on, l2_tiling: false, unit_flag: false, constant_tiling: true, preload: false}
measured: {task_duration_us: 12.5, confidence: high, group: g, source: 'a, b', note: n}
