// Simulating while keeping, in bounded memory, what traces and reports draw.
#pragma once

#include <cstddef>

#include "models/reports/recorded_run.h"
#include "models/scenario/plan.h"
#include "sim/machine/machine.h"

namespace cubesim {

// As simulate(), with the same result; `options.observer` is replaced. Throws InputError for a scope that names a core
// which the kernel does not use, or a window that starts after the run's end.
RecordedRun record(const Plan& planned, const TimelineScope& scope, RunOptions options = {});

// What to keep of each of `runs` runs that go into one HTML report and into no trace.
TimelineScope report_scope(std::size_t runs);

}  // namespace cubesim
