# A mixed kernel. Under KFC an AIV posts each Matmul call to a ring in GM, and the AIC polls for it. Under dual-master
# both sides run the kernel's code and only meet at flags. That saves a fixed time for each call, so it matters for
# short kernels such as this one, and much less with K ten times larger.
#
#   cubesim compare scenarios/dual-master.yaml --toggle mode=kfc,dual_master
#   cubesim compare scenarios/dual-master.yaml --toggle mode=kfc,dual_master --set matmul.k=1280
chip: Ascend910B1
matmul: {m: 12288, n: 256, k: 128, c: {dtype: fp32}, bias: true}
schedule:
  template: norm  # Dual-master works only with Norm,
  mode: kfc
  aiv_per_aic: 2
  ibshare: ab  # and with two AIVs only if they share both inputs.
