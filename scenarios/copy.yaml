# Memory traffic alone: every AIV reads the same tensor, past L2. In the same order they queue for each address. When
# each starts at another band of rows, the same bytes move sooner.
#
#   cubesim compare scenarios/copy.yaml --toggle copy.sharing=same_order,rotated
chip: Ascend910B1
copy:
  unit: aiv  # GM to UB. With aic it is GM to L1, converting ND to NZ.
  tensor: {shape: [6144, 512], dtype: fp16, l2: bypass}
  tile: [128, 64]  # What one instruction moves.
  sharing: same_order
