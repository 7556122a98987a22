// Times that the machine cannot beat, found without simulating.
#pragma once

#include "models/operators/matmul/matmul_job.h"
#include "models/scenario/plan.h"

namespace cubesim {

// The time that HBM needs for the inputs that L2 does not start with. It holds for any kernel of the product.
Cycles hbm_lower_bound(const Plan& planned);

// From one pass over the programs. On each core, the scalar unit issues in order, and MTE2, MTE1 and the cube each do
// one thing at a time at their peak. All reads cross L2. It is at least the bound above.
Cycles lower_bound(const Plan& planned);

// From the block and the base tile alone, so it holds for any steps, order and toggles: the cube's work and the scalar
// unit's on the busiest core.
Cycles split_lower_bound(const MatmulJob& job, const Chip& chip);

}  // namespace cubesim
