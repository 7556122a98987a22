// An oracle that follows a Matmul's data from GM through L1, L0 and L0C, knowing only the instructions and the layouts.
#pragma once

#include "models/scenario/plan.h"

namespace cubesim {

// Throws std::runtime_error unless every element of C gets each K slice and its bias exactly once, and the AIVs, if
// they write C, write each element once from where its tile was put. It follows partial sums through a
// workspace and UB, and repacked operands too.
void check_conservation(const Plan& planned);

}  // namespace cubesim
