# GELU on the AIVs while the AIC computes the next tile. On the 910B1 each tile goes to GM and back, so C is written
# twice and read once. On the 950 it goes straight from L0C to UB, and C is written once.
#
#   cubesim compare scenarios/fused-epilogue.yaml --toggle epilogue=none,gelu
#   cubesim compare scenarios/fused-epilogue.yaml --toggle epilogue=none,gelu --set chip=Ascend950PR
chip: Ascend910B1
matmul: {m: 3072, n: 4096, k: 2048, b: {transpose: true}, c: {dtype: fp32}}
schedule:
  template: basic
  epilogue: gelu
