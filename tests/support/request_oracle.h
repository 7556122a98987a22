// The memory system one request at a time, with no runs and no stripes: slow, and plain enough to check by eye.
#pragma once

#include "models/chip/chip.h"
#include "models/isa/workload.h"
#include "models/results/counters.h"

namespace cubesim {

// As replay(), with the oracle as the machine's memory. It gives times and bytes, but does not explain stalls.
RunCounters replay_on_oracle(const Chip& chip, const Workload& workload);

}  // namespace cubesim
