// Times that the machine cannot beat, found without simulating.
#pragma once

#include "models/scenario/plan.h"

namespace cubesim {

// The time that HBM needs for the inputs that L2 does not start with. It holds for any kernel of the operator.
Cycles hbm_lower_bound(const Plan& planned);

// From one pass over the programs. On each core, the scalar unit issues in order, and MTE2, MTE1 and the cube each do
// one thing at a time at their peak. All reads cross L2. It is at least the bound above.
Cycles lower_bound(const Plan& planned);

}  // namespace cubesim
