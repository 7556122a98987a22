// `schedule.template: library`, as the rest of the family sees it.
#pragma once

#include <vector>

#include "models/operators/matmul/spec.h"
#include "models/operators/operator.h"

namespace cubesim {

// What is left to try when the library chooses the kernel.
std::vector<Change> changes_from_library();

// Which kernel a resolved scenario runs, and what its AIVs do.
std::string library_phrases(const MatmulSpec& spec, std::span<const Tensor> tensors);

}  // namespace cubesim
