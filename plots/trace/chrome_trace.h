// A run as Chrome trace JSON, in the dialect that both Perfetto and MindStudio Insight read.
#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string>

#include "models/reports/recorded_run.h"

namespace cubesim {

// Writes event by event, so memory does not grow with the trace. `progress` is told the share done now and then.
void write_chrome_trace(std::ostream& out, const RecordedRun& run, const std::function<void(double)>& progress = {});

// What the trace leaves out, if anything, and how --trace-window, --trace-cores and --trace-limit choose another part.
std::optional<std::string> trace_notice(const RecordedRun& run);

}  // namespace cubesim
