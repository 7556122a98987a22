// Which part of a run a trace or a report shows.
#pragma once

#include "api/commands/options.h"
#include "models/results/timeline.h"

namespace cubesim {

// `usual`, narrowed or widened by --trace-window, --trace-cores and --trace-limit.
TimelineScope chosen_timeline(const Options& options, TimelineScope usual);

}  // namespace cubesim
