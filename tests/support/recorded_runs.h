// Runs for the tests of recordings and reports.
#pragma once

#include <string>
#include <vector>

#include "models/reports/recorded_run.h"

namespace cubesim {

// Simulates one scenario, given as YAML.
RecordedRun record_yaml(const std::string& yaml, const TimelineScope& scope = {});

std::vector<Slice> slices_of(const Timeline& timeline);
std::vector<Arrow> arrows_of(const Timeline& timeline);

// Made up, with round figures: a 910B1 at 1 GHz, and a task of 100 us in which two AICs each take 80 us.
// Each loads 8 MiB in 60 us with 3 hits to a miss, stores 1 MiB in 10 us, multiplies for 40 us, and stalls 2 us on
// tensor a and 6 us on b. The critical path is 20 us of launch, 10 of mac, 30 of mte2 and 40 of address conflicts.
Result round_result();

// After a change to the counters.
Result summarized(Result result);

}  // namespace cubesim
