# A linear layer while decoding, with int8 weights and 16-bit activations. For so few rows the library never widens the
# weights: the AIVs split A into two int8 terms and combine the results. A kernel of one's own widens them through GM.
#
#   cubesim compare scenarios/quantised.yaml --toggle schedule.template=mdl,library
#   cubesim compare scenarios/quantised.yaml --toggle matmul.b.dtype=int8,int4
chip: Ascend910B2
matmul:
  m: 16
  n: 6144
  k: 4096
  a: bf16
  b: {dtype: int8, transpose: true}
  c: bf16
  scale: channel  # One factor for each column. With an int8 A, channel_token adds one for each row.
schedule: {template: library}
