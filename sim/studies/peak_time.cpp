#include "sim/studies/peak_time.h"

#include <algorithm>

namespace cubesim {
namespace {

Cycles least_cube_work(const Result& result, const Demand& demand) {
  if (demand.cube_work) return *demand.cube_work;
  Cycles work;
  for (const CoreCounters& core : result.counters.cores) work += core.cube_work;
  return work;
}

// Each input once, and the part of the outputs that cannot stay in L2. The run's own traffic is less when L2 starts
// warm.
Bytes least_hbm_traffic(const Result& result, const Demand& demand) {
  Bytes inputs;
  Bytes outputs;
  for (const Tensor& tensor : result.tensors) {
    if (std::ranges::count(demand.outputs, tensor.name) > 0) {
      outputs += tensor.payload();
    } else if (demand.inputs.empty() || std::ranges::count(demand.inputs, tensor.name) > 0) {
      inputs += tensor.payload();
    }
  }
  const Bytes spilled = std::max(0_B, outputs - result.scenario.chip.l2_size);
  return std::min(inputs, result.counters.hbm_read) + std::min(spilled, result.counters.hbm_written);
}

Bytes least_l2_traffic(const Result& result, const Demand& demand) {
  Bytes read;
  if (demand.reads_are_fixed) {
    for (const CoreCounters& core : result.counters.cores) read += core.gm_read;
  }
  return read;
}

}  // namespace

PeakTime peak_time(const Result& result) {
  if (result.list) {
    Microseconds floors;
    for (const StepResult& step : result.list->steps) floors += step.floor;
    return {floors * static_cast<double>(result.list->repeat) + result.list->gaps, "chip"};
  }
  const Chip& chip = result.scenario.chip;
  const Demand demand = result.scenario.workload->demand(chip);
  return std::ranges::max(
      std::array{PeakTime{least_cube_work(result, demand) / static_cast<double>(chip.aics) / chip.clock, "cube"},
                 PeakTime{least_hbm_traffic(result, demand) / chip.hbm_peak / chip.clock, "HBM"},
                 PeakTime{least_l2_traffic(result, demand) / chip.l2_peak / chip.clock, "L2"}},
      {}, &PeakTime::time);
}

}  // namespace cubesim
