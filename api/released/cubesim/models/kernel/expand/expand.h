// Any workload written in the kernel language.
#pragma once

#include <string>

#include "cubesim/models/plan.h"

namespace cubesim::released {

// Compiling the text gives every core the same instructions again. Cores that differ only in their numbers share their
// lines, and repetition becomes loops. The cores of each kind must be numbered from 0 without a gap.
std::string kernel_text(const Workload& workload);

// The scenario with a `kernel` in place of its workload. Throws InputError if it is too large to write out.
Scenario expanded(const Plan& planned);

}  // namespace cubesim::released
