// What a launch does with each of its tensors, which decides what later launches can share with it.
#pragma once

#include <vector>

#include "models/operators/operator.h"

namespace cubesim {

// A tensor that is in none of these is a further weight, such as a bias.
struct TensorRoles {
  std::vector<TensorId> inputs;  // In the order in which `input` lists them.
  std::vector<TensorId> outputs;
  std::vector<TensorId> scratch;
};

// What the demand does not name is told from the programs.
TensorRoles roles_of(const Workload& workload, const Demand& demand);

}  // namespace cubesim
