# One token through a layer of a language model. Each weight is used once, so the time is that of streaming 135 MiB
# from HBM, and sixteen tokens cost hardly more than one.
#
#   cubesim run scenarios/decode.yaml
#   cubesim compare scenarios/decode.yaml --toggle matmul.m=1,16,256
chip: Ascend910B1
matmul:
  m: 1
  n: 13824
  k: 5120
  a: {dtype: bf16}
  b: {dtype: bf16, transpose: true}  # Stored [n, k], as a Linear layer keeps its weights.
