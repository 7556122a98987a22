// What `sweep` runs, and when it has failed.
#pragma once

#include <vector>

#include "api/commands/options.h"
#include "sim/studies/sweep/sweep.h"

namespace cubesim {

// Obeys --vary and --shard.
SweepPoints swept_points(const std::vector<ScenarioDocument>& documents, const Options& options);

bool ran_no_point(const Sweep& sweep);
[[noreturn]] void refuse_sweep(const Sweep& sweep);  // For one that ran no point.

}  // namespace cubesim
