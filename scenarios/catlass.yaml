# CATLASS deals single tiles to the cores in turn. M is 160, so the second row of tiles is short, and the swizzle
# decides whether the long ones are spread evenly.
#
#   cubesim compare scenarios/catlass.yaml --toggle schedule.swizzle.offset=3,4
chip: Ascend910B3
matmul: {m: 160, n: 6144, k: 2048, b: {format: nz}}
tiling:
  base: [128, 256, 64]  # The L0 tile. The L1 tile has the same m and n,
  step_ka: 4            # and four times its k.
schedule:
  template: catlass
  swizzle: {offset: 3, direction: 1}
  unit_flag: true
  preload: true    # Fetch the next block's first chunk during this block's last.
  k_stagger: true  # shuffleK
