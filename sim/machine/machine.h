// The machine: it replays programs on a chip, and knows nothing of what they compute.
#pragma once

#include <functional>

#include "models/chip/chip.h"
#include "models/isa/workload.h"
#include "models/results/counters.h"
#include "sim/machine/observer.h"

namespace cubesim {

struct RunOptions {
  Observer* observer = nullptr;
  // Called now and then during a long run with the share done, from 0 to 1. An exception from it ends the run.
  std::function<void(double)> progress;
};

// One run at a time in a process. Throws KernelFault on a deadlock or an access outside a tensor, and passes on what a
// program throws.
RunCounters replay(const Chip& chip, const Workload& workload, const RunOptions& options = {});

}  // namespace cubesim
