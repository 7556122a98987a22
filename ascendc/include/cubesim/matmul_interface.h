// `Matmul` and its registration, which depend on what the file has defined before it includes this.
#pragma once

#include "cubesim/matmul.h"
#include "kernel_operator.h"

namespace AscendC {
#ifdef ASCENDC_CUBE_ONLY
CUBESIM_MATMUL(Matmul, true);
#else
CUBESIM_MATMUL(Matmul, false);
#endif
}  // namespace AscendC

// Under KFC an AIC serves its AIVs here, and then leaves the kernel.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
  if (::cubesim::recorder::register_objects(::cubesim::recorder::Site(), __VA_ARGS__)) return
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
