# A is 240 MiB, and L2 holds 192. Each core sweeps its 1280 rows once for every column of tiles, and by the time it
# comes back they have left L2, so A is read from HBM four times. With L2 tiling all cores work inside one block of C
# whose inputs fit, and A is read once.
#
#   cubesim compare scenarios/l2-tiling.yaml --toggle l2_tiling
chip: Ascend910B2
matmul: {m: 30720, n: 1024, k: 4096, bias: fp32}
tiling:
  cores: 24
  single_core: [1280, 1024, 4096]  # With L2 tiling, cores take single tiles instead.
  base: [128, 256, 64]
  step_m: 1
  step_n: 1
  step_ka: 4
  step_kb: 4
  depth_a1: 8
  depth_b1: 8
  iterate_order: m
schedule:
  template: mdl
  constant_tiling: true
  unit_flag: true
  l2_tiling: false  # true is the vendor's L2CacheOptimizer.
