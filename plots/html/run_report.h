// The HTML reports of `run` and `compare`: one file each, which needs no network.
#pragma once

#include <span>
#include <string>

#include "models/reports/advice.h"
#include "models/reports/recorded_run.h"

namespace cubesim {

// Both take at least one run, recorded with any scope.
// `advice` is empty, or has an entry for each run.
std::string run_report(std::span<const RecordedRun> runs, std::span<const Advice> advice = {});
// The runs come in groups of `group_size`, each with its baseline first.
std::string comparison_report(std::span<const RecordedRun> runs, std::size_t group_size);

}  // namespace cubesim
