// The kernel language: from a user's text to programs.
#pragma once

#include "models/chip/chip.h"
#include "models/isa/workload.h"
#include "models/scenario/scenario.h"

namespace cubesim {

// Runs every program once, so that whatever is wrong with the text is found before the simulation starts. Throws
// InputError for bad syntax or arithmetic, and KernelFault for buffers that do not fit or a subscript out of range.
Workload compile_kernel(const KernelSpec& kernel, const Chip& chip);

}  // namespace cubesim
