// From a scenario to the programs that carry it out.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/isa/workload.h"
#include "models/scenario/scenario.h"

namespace cubesim {

struct Sequence;

struct Plan {
  Scenario scenario;  // With every default and choice filled in. Planning it again gives the same workload.
  Workload workload;  // Owns what its programs need.
  std::vector<std::string> warnings;
  std::shared_ptr<const Sequence>
      sequence;  // For `steps`, whose workload is only an outline, and for a step's context.
};

// Chooses what was left out, and checks it against the chip. Throws InputError.
Plan plan(const Scenario& scenario);

// Throws InputError past Limit::kInstructions.
void check_instruction_limit(std::int64_t instructions, const Location& where);

// The scenario with its instructions in place of its workload. Throws InputError if they are too many to write out.
Scenario expanded(const Plan& planned);

}  // namespace cubesim
