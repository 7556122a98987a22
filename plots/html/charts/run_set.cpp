#include "plots/html/charts/run_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plots/figures.h"
#include "plots/units_text.h"

namespace cubesim::html {

std::int64_t NamedRun::nanoseconds(Cycles time) const { return std::llround(microseconds(time) * 1e3); }

std::string NamedRun::core_name(int core) const {
  const CoreId& id = result.counters.cores[core].core;
  return fmt::format("{} {}", id.kind == CoreKind::kAic ? "AIC" : "AIV", id.index);
}

std::size_t RunSet::stride(std::size_t items, std::size_t room) const {
  return std::max<std::size_t>(1, (items * runs_in_report + room - 1) / room);
}

Chart RunSet::on_time_axis(Chart chart) const {
  chart.time_axis = time_axis;
  for (const NamedRun& run : runs)
    chart.duration = std::max(chart.duration, run.microseconds(run.result.observed_time()));
  return chart;
}

std::string RunSet::panel_title(const NamedRun& run) const {
  const double gain = gain_over(runs.front().result, run.result);
  std::string title = fmt::format("{}: {}", run.name, to_text(run.result.duration()));
  if (change_text(gain) == change_text(0)) return title;
  return fmt::format("{}, {} {}", title, percent_text(std::abs(gain)), gain > 0 ? "less" : "more");
}

double rounded(double value) { return std::round(value * 1e3) / 1e3; }

}  // namespace cubesim::html
