// Any workload written in the kernel language.
#pragma once

#include <string>

#include "models/isa/workload.h"

namespace cubesim {

// Compiling the text gives every core the same instructions again. Cores that differ only in their numbers share their
// lines, and repetition becomes loops. The cores of each kind must be numbered from 0 without a gap.
std::string kernel_text(const Workload& workload);

}  // namespace cubesim
