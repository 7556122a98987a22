// What one run of the program costs, start-up included.
#pragma once

#include <string>
#include <vector>

#include "models/base/units.h"

namespace cubesim {

struct ProcessCost {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  Bytes peak_memory;
};

// Runs cubesim with its output thrown away. Throws if it fails.
ProcessCost cost_of_running(std::vector<std::string> arguments);

}  // namespace cubesim
