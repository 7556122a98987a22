// Programs whose order follows from the times, pinned to the order of one run.
#pragma once

#include "models/scenario/plan.h"

namespace cubesim {

// With each AIC serving its AIVs as it does on the machine, whatever the sink. Both throw KernelFault.
Workload in_served_order(const Chip& chip, Workload workload);
Plan in_served_order(Plan planned);  // Also throws InputError.

// Checks a workload that a user wrote, as check_workload() does, and returns the warnings.
std::vector<std::string> check_users_workload(const Chip& chip, const Workload& workload);

}  // namespace cubesim
