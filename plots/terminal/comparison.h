// What `compare` prints: each run's gain over the baseline, the figures that changed, and why.
#pragma once

#include <span>
#include <string>

#include "models/reports/result.h"

namespace cubesim {

// The baseline comes first, and runs go by their scenarios' names. `model_error` is the model's mean error as a share,
// such as 0.05; a smaller difference is marked as one not to rely on.
std::string comparison_text(std::span<const Result> results, double model_error = 0);

}  // namespace cubesim
