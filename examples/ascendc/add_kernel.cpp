// z = x + y through queues, as in a custom operator's op_kernel folder: it has no main.
#include "kernel_operator.h"

#ifndef BUFFERS
#define BUFFERS 2
#endif

using namespace AscendC;

struct AddTiling {
  uint32_t length;  // Of each block's share.
  uint32_t tile;
};

extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, AddTiling tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  const uint64_t start = GetBlockIdx() * tiling.length;
  GlobalTensor<half> x_gm, y_gm, z_gm;
  x_gm.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(x) + start);
  y_gm.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(y) + start);
  z_gm.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(z) + start);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> xs, ys;
  TQue<TPosition::VECOUT, 1> zs;
  pipe.InitBuffer(xs, BUFFERS, tiling.tile * sizeof(half));
  pipe.InitBuffer(ys, BUFFERS, tiling.tile * sizeof(half));
  pipe.InitBuffer(zs, BUFFERS, tiling.tile * sizeof(half));

  for (uint32_t done = 0; done < tiling.length; done += tiling.tile) {
    const uint32_t count = tiling.length - done < tiling.tile ? tiling.length - done : tiling.tile;
    LocalTensor<half> x_ub = xs.AllocTensor<half>();
    LocalTensor<half> y_ub = ys.AllocTensor<half>();
    DataCopy(x_ub, x_gm[done], count);
    DataCopy(y_ub, y_gm[done], count);
    xs.EnQue(x_ub);
    ys.EnQue(y_ub);

    x_ub = xs.DeQue<half>();
    y_ub = ys.DeQue<half>();
    LocalTensor<half> z_ub = zs.AllocTensor<half>();
    Add(z_ub, x_ub, y_ub, count);
    zs.EnQue(z_ub);
    xs.FreeTensor(x_ub);
    ys.FreeTensor(y_ub);

    z_ub = zs.DeQue<half>();
    DataCopy(z_gm[done], z_ub, count);
    zs.FreeTensor(z_ub);
  }
}
