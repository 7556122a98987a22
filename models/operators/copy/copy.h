// Memory traffic without arithmetic, as in the vendor's DataCopy benchmarks.
#pragma once

#include "models/isa/workload.h"
#include "models/scenario/scenario.h"

namespace cubesim {

// Fills in the number of cores. Throws InputError.
Workload copy_workload(CopySpec& spec, const Chip& chip, const SourceMap& source);

}  // namespace cubesim
