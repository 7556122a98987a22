# The first kernel that one writes with the basic API. Each of two cores copies its half of A and all of B, loads them
# into L0, multiplies once and writes the result. Three flags keep the four pipes in order, so nothing overlaps.
#
#   cubesim run scenarios/basic.yaml --trace basic.json
chip: Ascend910B1
matmul: {m: 256, n: 256, k: 64}
tiling:
  cores: 2
  single_core: [128, 256, 64]  # One core's block of C, and its K.
  base: [128, 256, 64]         # One Mmad.
schedule:
  template: basic
