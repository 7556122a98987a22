# A chip that does not exist: the 910B1 with twice its HBM bandwidth, on a product that streams its weights. Any key
# that `cubesim chips Ascend910B1` lists can be changed this way.
#
#   cubesim compare scenarios/what-if.yaml --toggle chip.hbm_peak_tbps=1.8,3.6,7.2
chip:
  base: Ascend910B1
  hbm_peak_tbps: 3.6
matmul: {m: 64, n: 12288, k: 4096, a: {dtype: bf16}, b: {dtype: bf16, transpose: true}}
