// From a scenario to the programs that carry it out.
#pragma once

#include <string>
#include <vector>

#include "cubesim/models/program/workload.h"
#include "cubesim/models/scenario/scenario.h"

namespace cubesim::released {

struct Plan {
  Scenario scenario;  // With every default and choice filled in. Planning it again gives the same workload.
  Workload workload;  // Owns what its programs need.
  std::vector<std::string> warnings;
};

// Chooses what was left out, and checks the tiling and the toggles against the chip. Throws InputError.
Plan plan(const Scenario& scenario);

}  // namespace cubesim::released
