// The library's way in. Unlike simulate(), it takes values that were built in code and that no reader has checked.
#pragma once

#include "cubesim/models/results/result.h"

namespace cubesim::released {

struct PredictOptions {
  bool check_ordering = false;  // Look for races and needless waits. A scenario's `kernel` text is always checked.
};

// Both throw InputError for what cannot run, and KernelFault for a kernel that is wrong. One call at a time in a
// process, always from the same thread.
Result predict(const Scenario& scenario, const PredictOptions& options = {});
Result predict(const Chip& chip, const Workload& workload, const PredictOptions& options = {});

}  // namespace cubesim::released
