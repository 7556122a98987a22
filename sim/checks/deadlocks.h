// Waits that can never end.
#pragma once

#include "sim/checks/links.h"

namespace cubesim::checks {

// Throws KernelFault if a wait is starved or there is a cycle.
void refuse_deadlocks(const Steps& steps, const std::vector<Starved>& starved, const std::vector<StepId>& cycle);

}  // namespace cubesim::checks
