// Finds what is wrong with a set of programs, whatever their timing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/chip/chip.h"
#include "models/isa/workload.h"

namespace cubesim {

struct CheckOptions {
  const SourceText* source = nullptr;  // The text that the programs came from, so that reports can quote its lines.
  // Past this many instructions only the bounds are checked, and a warning says so.
  std::int64_t max_instructions = 8'000'000;
};

// Throws KernelFault for an access out of bounds, a deadlock or a race, and InputError for an instruction that its core
// does not have. Returns the warnings.
std::vector<std::string> check_workload(const Chip& chip, const Workload& workload, const CheckOptions& options = {});

}  // namespace cubesim
