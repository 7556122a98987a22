#include <algorithm>

#include "plots/figures.h"
#include "plots/html/charts/run_charts.h"
#include "plots/text/explanation.h"
#include "plots/units_text.h"

namespace cubesim::html {

Chart critical_path_chart(const RunSet& set) {
  BarsPlot plot{.unit = "us"};
  for (const NamedRun& run : set.runs) plot.rows.push_back({run.name, {}, to_text(run.result.duration())});
  for (const Cause cause : kCauses) {
    const auto spends_time = [cause](const NamedRun& run) { return path_time(run.result, cause).count > 0; };
    if (std::ranges::none_of(set.runs, spends_time)) continue;
    plot.keys.push_back({std::string(meaning_of(cause)), std::string(name_of(cause))});
    for (std::size_t run = 0; run < set.runs.size(); ++run) {
      plot.rows[run].values.push_back(rounded(path_time(set.runs[run].result, cause).count));
    }
  }
  return {"critical-path",
          "Where the time goes",
          "The critical path is the chain of steps, each waiting for the one before, that ends last. Its parts add up "
          "to the whole time, so only shortening one of them makes the kernel faster.",
          {{"", plot}}};
}

}  // namespace cubesim::html
