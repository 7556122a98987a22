# Eight experts of a mixture-of-experts layer, one of them without tokens. Each multiplies its own rows by its own
# weights, so the time is that of reading the weights.
#
#   cubesim compare scenarios/experts.yaml --toggle grouped_matmul.b.format=nd,nz
chip: Ascend910B2
grouped_matmul:
  rows: [140, 12, 0, 31, 7, 45, 3, 18]  # Or {groups: 8, total: 256} for an even share.
  n: 1536
  k: 2048
  a: int8
  c: bf16
  scale: channel_token
schedule: {template: library}
