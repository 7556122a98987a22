// Programs whose order follows from the times, pinned to the order of one run.
#pragma once

#include "models/scenario/plan.h"

namespace cubesim {

// The plan, with each AIC serving its AIVs as it does on the machine, whatever the sink. Throws InputError.
Plan in_served_order(Plan planned);

}  // namespace cubesim
