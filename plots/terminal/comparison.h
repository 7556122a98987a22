// What `compare` prints: each run's gain over the baseline, the figures that changed, and why.
#pragma once

#include <span>
#include <string>

#include "models/reports/result.h"

namespace cubesim {

// The baseline comes first, and runs go by their scenarios' names.
std::string comparison_text(std::span<const Result> results);

}  // namespace cubesim
