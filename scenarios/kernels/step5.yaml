# Step 5 of docs/kernels.md: a whole product on 24 cores, with four K steps to a copy and the unit flag.
#   cubesim run scenarios/kernels/step5.yaml --html step5.html
name: step5-all-cores
chip: Ascend910B1
kernel: |
  const M = 1536, N = 1024, K = 2048
  const TM = 128, TN = 256, TK = 64, STEPS = 4, CHUNK = STEPS * TK

  tensor a: fp16[M, K]
  tensor b: fp16[K, N]
  tensor c: fp16[M, N]
  buffer a1: L1 fp16[2, STEPS, TM, TK]
  buffer b1: L1 fp16[2, STEPS, TK, TN]
  buffer a0: L0A fp16[2, TM, TK]
  buffer b0: L0B fp16[2, TK, TN]
  buffer c0: L0C fp32[TM, TN]

  aic(24) {
    for p in 0..2 {
      set_flag(MTE1_MTE2, p)
      set_flag(M_MTE1, p)
    }
    for tile in core..(M / TM) * (N / TN) step cores {
      let row = tile % (M / TM) * TM, col = tile / (M / TM) * TN
      for k in 0..K step CHUNK {
        let q = k / CHUNK % 2
        wait_flag(MTE1_MTE2, q)
        data_copy(a1[q], a[row +: TM, k +: CHUNK], nd2nz)
        data_copy(b1[q], b[k +: CHUNK, col +: TN], nd2nz)
        set_flag(MTE2_MTE1, q)
        wait_flag(MTE2_MTE1, q)
        for s in 0..STEPS {
          let p = s % 2, at = k + s * TK
          wait_flag(M_MTE1, p)
          load_data(a0[p], a1[q, s])
          load_data(b0[p], b1[q, s])
          set_flag(MTE1_M, p)
          wait_flag(MTE1_M, p)
          mmad(c0, a0[p], b0[p], m=TM, n=TN, k=TK, accumulate=at > 0, unit_flag=at + TK < K ? 2 : 3)
          set_flag(M_MTE1, p)
        }
        set_flag(MTE1_MTE2, q)
      }
      fixpipe(c[row +: TM, col +: TN], c0, unit_flag=3)
    }
    for p in 0..2 {
      wait_flag(MTE1_MTE2, p)
      wait_flag(M_MTE1, p)
    }
  }
