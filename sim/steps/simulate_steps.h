// Running a list of steps.
#pragma once

#include "models/reports/result.h"
#include "models/scenario/plan.h"
#include "sim/machine/machine.h"

namespace cubesim {

// For the plan of a `steps` scenario. Without `reuses`, every launch is simulated.
Result simulate_steps(const Plan& planned, const RunOptions& options = {}, bool reuses = true);

// For the plan of one step in its context.
RunCounters replay_in_context(const Plan& planned, const RunOptions& options = {});

}  // namespace cubesim
