#include <fmt/format.h>

#include "plots/html/charts/run_charts.h"
#include "plots/text/step_rows.h"
#include "plots/units_text.h"

namespace cubesim::html {

Chart steps_chart(const RunSet& set) {
  BarsPlot plot{.unit = "us",
                .keys = {{"what the chip's peaks allow", "busy"}, {"could be won", "hbm"}, {"not simulated", "launch"}},
                .has_legend = true};
  for (const NamedRun& run : set.runs) {
    if (!run.result.list) continue;
    if (set.runs.size() > 1) plot.rows.push_back({.label = set.panel_title(run)});
    const auto repeat = static_cast<double>(run.result.list->repeat);
    for (const StepRow& row : main_rows(*run.result.list)) {
      plot.rows.push_back(
          {is_long(*run.result.list) ? row.kind : row.name,
           {rounded((row.time - row.to_win - row.fixed).count), rounded(row.to_win.count), rounded(row.fixed.count)},
           fmt::format("{}, {}", percent_text(ratio(row.time * repeat, run.result.duration())), to_text(row.time))});
    }
  }
  if (plot.rows.empty()) return {};
  return {
      "steps",
      "Time by step",
      "For one run of the list. A step's floor is its arithmetic at the cube's peak, or the bytes that it must move "
      "at HBM's, whichever takes longer. No kernel reaches it, so what could be won is an upper bound.",
      {{"", plot}}};
}

}  // namespace cubesim::html
