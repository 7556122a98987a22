// The charts of recorded runs. One that has nothing to show comes back without views.
#pragma once

#include "plots/html/chart.h"
#include "plots/html/charts/run_set.h"

namespace cubesim::html {

Chart steps_chart(const RunSet& set);
Chart critical_path_chart(const RunSet& set);
Chart utilisation_chart(const RunSet& set);  // Of a single run.
Chart conflicts_chart(const RunSet& set);
Chart reads_chart(const RunSet& set);
Chart timeline_chart(const RunSet& set);
Chart traffic_chart(const RunSet& set);
Chart tiles_chart(const RunSet& set);
Chart roofline_chart(const RunSet& set);

// How many different places the cores read at a time in each run, in words. Empty unless all are products.
std::string lock_step_sentence(const RunSet& set);

}  // namespace cubesim::html
