# Six cores share each strip of B, and four share each strip of A. They walk K in lock step, so they all wait for the
# same lines to come from HBM. With the stagger each core starts at another K slice, and later finds in L2 what the
# others fetched. The bytes and the instructions are the same.
#
#   cubesim compare scenarios/k-stagger.yaml --toggle k_stagger
chip: Ascend910B1
matmul: {m: 768, n: 2048, k: 6144, c: {dtype: fp32}, bias: true}
tiling:
  cores: 24
  single_core: [128, 512, 6144]
  base: [128, 256, 64]
  step_ka: 4  # One copy brings four base tiles along K,
  step_kb: 4
  depth_a1: 8  # and L1 holds two such chunks of each input.
  depth_b1: 8
schedule:
  template: mdl
  k_stagger: false  # enableKdimReorderLoad
