// The whole job behind one call: plan, check, replay, summarize.
#pragma once

#include "models/reports/result.h"
#include "models/scenario/plan.h"
#include "sim/machine/machine.h"

namespace cubesim {

// Both throw InputError for a scenario that cannot run, and KernelFault for a kernel that is wrong.
Result simulate(const Scenario& scenario, const RunOptions& options = {});
Result simulate(const Plan& planned, const RunOptions& options = {});

// The result of a plan that has been replayed, perhaps by another process.
Result result_of(const Plan& planned, RunCounters counters);

// Throws InputError for a plan past Limit::kInstructions. simulate() does this too.
void check_instruction_limit(const Plan& planned);

}  // namespace cubesim
