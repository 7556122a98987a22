// What a task that is not simulated does to L2.
#pragma once

#include <vector>

#include "models/isa/workload.h"

namespace cubesim {

// A program that streams through tensors of these sizes side by side. Its own time means nothing. The output is its
// last tensor, unless it is empty.
Workload stand_in(const std::vector<Bytes>& inputs, Bytes output, Bytes l2_size);

}  // namespace cubesim
