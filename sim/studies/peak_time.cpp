#include "sim/studies/peak_time.h"

#include <algorithm>

namespace cubesim {
namespace {

Cycles least_cube_work(const Result& result) {
  if (const auto* matmul = std::get_if<MatmulSpec>(&result.scenario.workload)) {
    const Mnk& shape = matmul->shape;
    return mmad_cycles(result.scenario.chip, matmul->a.dtype, shape.m, shape.n, shape.k) *
           static_cast<double>(matmul->batch);
  }
  Cycles work;
  for (const CoreCounters& core : result.counters.cores) work += core.cube_work;
  return work;
}

// Each input once, and the part of C that cannot stay in L2. The run's own traffic is less when L2 starts warm.
Bytes least_hbm_traffic(const Result& result) {
  const bool matmul = std::holds_alternative<MatmulSpec>(result.scenario.workload);
  Bytes inputs;
  Bytes spilled;
  for (const Tensor& tensor : result.tensors) {
    if (matmul && tensor.name == "c") {
      spilled = std::max(0_B, tensor.size() - result.scenario.chip.l2_size);
    } else if (!matmul || tensor.name == "a" || tensor.name == "b") {
      inputs += tensor.size();
    }
  }
  return std::min(inputs, result.counters.hbm_read) + std::min(spilled, result.counters.hbm_written);
}

// A Matmul's reads depend on its tiling, but those of a copy are the job itself.
Bytes least_l2_traffic(const Result& result) {
  Bytes read;
  if (std::holds_alternative<CopySpec>(result.scenario.workload)) {
    for (const CoreCounters& core : result.counters.cores) read += core.gm_read;
  }
  return read;
}

}  // namespace

PeakTime peak_time(const Result& result) {
  const Chip& chip = result.scenario.chip;
  return std::ranges::max(
      std::array{PeakTime{least_cube_work(result) / static_cast<double>(chip.aics) / chip.clock, "cube"},
                 PeakTime{least_hbm_traffic(result) / chip.hbm_peak / chip.clock, "HBM"},
                 PeakTime{least_l2_traffic(result) / chip.l2_peak / chip.clock, "L2"}},
      {}, &PeakTime::time);
}

}  // namespace cubesim
