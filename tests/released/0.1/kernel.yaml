# Step 2 of docs/kernels.md: a loop over a longer K. Backward flags say that a buffer is free again.
#   cubesim compare scenarios/kernels/step2.yaml scenarios/kernels/step3.yaml
name: step2-k-loop
chip: Ascend910B1
l2: warm
kernel: |
  const M = 256, N = 256, K = 1024
  const TM = 128, TK = 64

  tensor a: fp16[M, K]
  tensor b: fp16[K, N]
  tensor c: fp16[M, N]
  buffer a1: L1 fp16[TM, TK]
  buffer b1: L1 fp16[TK, N]
  buffer a0: L0A fp16[TM, TK]
  buffer b0: L0B fp16[TK, N]
  buffer c0: L0C fp32[TM, N]

  aic(M / TM) {
    let row = core * TM
    set_flag(MTE1_MTE2, 0)            # Every buffer starts free.
    set_flag(M_MTE1, 0)
    for k in 0..K step TK {
      wait_flag(MTE1_MTE2, 0)
      data_copy(a1, a[row +: TM, k +: TK], nd2nz)
      data_copy(b1, b[k +: TK], nd2nz)
      set_flag(MTE2_MTE1, 0)

      wait_flag(MTE2_MTE1, 0)
      wait_flag(M_MTE1, 0)
      load_data(a0, a1)
      load_data(b0, b1)
      set_flag(MTE1_MTE2, 0)
      set_flag(MTE1_M, 0)

      wait_flag(MTE1_M, 0)
      mmad(c0, a0, b0, m=TM, n=N, k=TK, accumulate=k > 0)
      set_flag(M_MTE1, 0)
    }
    set_flag(M_FIX, 0)
    wait_flag(M_FIX, 0)
    fixpipe(c[row +: TM], c0)
    wait_flag(MTE1_MTE2, 0)           # Leave no flag set.
    wait_flag(M_MTE1, 0)
  }
