// From the names under `input` to the tensors that steps hand on.
#pragma once

#include <vector>

#include "models/scenario/steps/sequence.h"

namespace cubesim {

struct StepTensor {
  std::size_t step = 0;
  TensorId tensor = 0;
  auto operator<=>(const StepTensor&) const = default;
};

struct Link {
  StepTensor output, input;
};

// The simulated steps must have their kernels. The others get theirs here, as their sizes may follow from the links.
// Throws InputError for an input that names no earlier output, or one of another size.
std::vector<Link> link_steps(const StepsSpec& list, const Chip& chip, Sequence& sequence);

}  // namespace cubesim
