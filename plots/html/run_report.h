// The HTML reports of `run` and `compare`: one file each, which needs no network.
#pragma once

#include <span>
#include <string>

#include "models/results/recorded_run.h"

namespace cubesim {

// Both take at least one run, recorded with any scope.
std::string run_report(std::span<const RecordedRun> runs);
std::string comparison_report(std::span<const RecordedRun> runs);  // The baseline comes first.

}  // namespace cubesim
