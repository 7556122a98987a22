# Step 1 of docs/kernels.md: the vendor's basic-API Matmul. Each pipe works once, and three flags pass the data on.
#   cubesim run scenarios/kernels/step1.yaml --trace step1.json
name: step1-basic
chip: Ascend910B1
kernel: |
  const M = 256, N = 256, K = 64
  const TM = 128                      # Rows of C for each core.

  tensor a: fp16[M, K]
  tensor b: fp16[K, N]
  tensor c: fp16[M, N]
  buffer a1: L1 fp16[TM, K]
  buffer b1: L1 fp16[K, N]
  buffer a0: L0A fp16[TM, K]
  buffer b0: L0B fp16[K, N]
  buffer c0: L0C fp32[TM, N]

  aic(M / TM) {
    let row = core * TM
    data_copy(a1, a[row +: TM], nd2nz)
    data_copy(b1, b, nd2nz)
    set_flag(MTE2_MTE1, 0)
    wait_flag(MTE2_MTE1, 0)
    load_data(a0, a1)
    load_data(b0, b1)
    set_flag(MTE1_M, 0)
    wait_flag(MTE1_M, 0)
    mmad(c0, a0, b0, m=TM, n=N, k=K)
    set_flag(M_FIX, 0)
    wait_flag(M_FIX, 0)
    fixpipe(c[row +: TM], c0)
    pipe_barrier(ALL)
  }
