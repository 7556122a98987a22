// Simulating measured scenarios, and setting the predictions beside the measurements.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/reports/outline.h"
#include "models/reports/validation.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

// The key of the figure that a scenario is judged by. Throws InputError when it has none.
std::string judged_key(const Scenario& scenario);

ErrorStatistics error_statistics(std::string label, std::span<const double> errors);

// `runs` has one outline for each scenario.
Validation assess(std::span<const Scenario> scenarios, std::span<const RunOutline> runs);

Validation validate(std::span<const Scenario> scenarios, const PoolOptions& options = {});

}  // namespace cubesim
