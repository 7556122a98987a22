// Gives the steps' tensors their addresses, as a framework's caching allocator does.
#pragma once

#include "models/scenario/steps/links.h"

namespace cubesim {

// An output or a workspace takes the addresses of the tensor of its size that died last. An output that no step reads
// is a result, and keeps its own. Throws InputError if what is alive during a step does not fit HBM.
void place_tensors(const StepsSpec& list, const std::vector<Link>& links, const Chip& chip, Sequence& sequence);

}  // namespace cubesim
