// What `run` and `compare` share: simulating scenarios one after another, and writing the files that go with each.
#pragma once

#include <string>
#include <vector>

#include "cli/failures.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "models/reports/recorded_run.h"

namespace cubesim {

// `first`, then the options of traces and profiler files.
std::vector<Option> with_run_options(std::vector<Option> first);

// As read_inputs(), but a scenario that --set has changed loses its `measured`, which describes another kernel.
Inputs read_inputs_to_run(const Arguments& arguments);

// Plans every scenario and opens every file before the first run starts. Prints the warnings. Timelines are kept only
// for --html. A scenario that fails has no run.
std::vector<RecordedRun> run_scenarios(const std::vector<Scenario>& scenarios, const Arguments& arguments,
                                       Outputs& outputs, Failures& failures);

}  // namespace cubesim
