# Every key of a Matmul in format version 1, some in the vendor's spelling.
version: 1
name: stored
description: As a user of release 0.1 saved it.
chip: {base: Ascend910B2, l2_mib: 96, mdl_step_cycles: 120}
l2: [a]
matmul: {m: 512, n: 1024, k: 2048, batchNum: 2, a: bf16, b: {dtype: bf16, format: nd, isTrans: true, l2: normal}, c: fp32, bias: true}
tiling: {usedCoreNum: 8, single_core: [128, 512, 2048], baseM: 128, baseN: 256, baseK: 64, step_m: 1, step_n: 1, step_ka: 4,
         step_kb: 4, depth_a1: 8, depth_b1: 8, db_l0a: 2, db_l0b: 2, db_l0c: 1, iterate_order: n}
schedule: {template: mdl, mode: kfc, aiv_per_aic: 2, ibshare: none, iterate: all, async: true, k_stagger: true,
           l2_tiling: {rounds: [2, 1]}, unit_flag: true, constant_tiling: false, preload: false, epilogue: gelu}
measured: {task_duration_us: 100, confidence: low, group: stored, source: made up for a test, note: Not a measurement.}
