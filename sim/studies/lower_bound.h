// Times that the machine cannot beat, found without simulating.
#pragma once

#include "models/plan.h"
#include "models/schedules/matmul_job.h"

namespace cubesim {

// From one pass over the programs. On each core, the scalar unit issues in order, and MTE2, MTE1 and the cube each do
// one thing at a time at their peak. All reads cross L2, and the inputs that it does not start with cross HBM.
Cycles lower_bound(const Plan& planned);

// From the block and the base tile alone, so it holds for any steps, order and toggles: the cube's work and the scalar
// unit's on the busiest core.
Cycles split_lower_bound(const MatmulJob& job, const Chip& chip);

}  // namespace cubesim
