// A run as Chrome trace JSON, in the dialect that both Perfetto and MindStudio Insight read.
#pragma once

#include <optional>
#include <string>

#include "models/reports/recorded_run.h"

namespace cubesim {

std::string chrome_trace(const RecordedRun& run);

// What the trace leaves out, if anything, and how --trace-window, --trace-cores and --trace-limit choose another part.
std::optional<std::string> trace_notice(const RecordedRun& run);

}  // namespace cubesim
