// The kernel language: from a user's text to programs.
#pragma once

#include "cubesim/models/chip/chip.h"
#include "cubesim/models/program/workload.h"
#include "cubesim/models/scenario/scenario.h"

namespace cubesim::released {

// Runs every program once, so that whatever is wrong with the text is found before the simulation starts. Throws
// InputError for bad syntax or arithmetic, and KernelFault for buffers that do not fit or a subscript out of range.
Workload compile_kernel(const KernelSpec& kernel, const Chip& chip);

}  // namespace cubesim::released
