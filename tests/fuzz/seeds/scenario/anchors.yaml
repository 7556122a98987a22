x-shape: &shape {m: 4096, n: 256, k: 128}
chip: Ascend910B1
matmul:
  <<: *shape
  a: &in {dtype: bf16}
  b: *in
schedule: {mode: kfc, ibshare: ab, aiv_per_aic: 2, iterate: tile, async: true, epilogue: gelu}
