// A recorded launch as programs for the machine.
#pragma once

#include <memory>

#include "models/operators/platform.h"
#include "models/operators/source/record/recording.h"

namespace cubesim::ascendc {

// Throws InputError for a Matmul that cannot run, and KernelFault for blocks that can never meet.
Workload workload_of(std::shared_ptr<const Launch> launch, std::shared_ptr<const SourceText> source,
                     const Platform& chip, bool has_ssbuffer);

}  // namespace cubesim::ascendc
