// What a study keeps of each of its many runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/results/summary.h"

namespace cubesim {

struct RunOutline {
  std::optional<Summary> summary;  // Empty for a run that was refused or failed.
  std::string reason;              // Why it is empty.
  std::vector<std::string> warnings;
  std::optional<double> expected_error;  // As in Result.
};

}  // namespace cubesim
