#include <fmt/format.h>

#include <algorithm>

#include "plots/figures.h"
#include "plots/html/charts/run_charts.h"
#include "plots/text/explanation.h"
#include "plots/text/verdict.h"
#include "plots/units_text.h"

namespace cubesim::html {
namespace {

using PathParts = PerCause<Cycles>;

std::vector<Cause> largest_first(const PathParts& parts) {
  std::vector<Cause> causes(kCauses.begin(), kCauses.end());
  std::erase_if(causes, [&](Cause cause) { return parts[cause].count <= 0; });
  std::ranges::stable_sort(causes, std::greater{}, [&](Cause cause) { return parts[cause]; });
  return causes;
}

PathParts only(Cause cause, const PathParts& parts) {
  PathParts one{};
  one[cause] = parts[cause];
  return one;
}

Bar path_bar(const Result& result, std::string_view label, const PathParts& parts) {
  Bar bar{std::string(label)};
  Microseconds total;
  for (const Cycles part : parts) {
    bar.values.push_back(rounded((part / result.scenario.chip.clock).count));
    total += part / result.scenario.chip.clock;
  }
  bar.note = fmt::format("{:.0f}%, {}", 100 * ratio(total, result.duration()), to_text(total));
  return bar;
}

// A row for each cause. The verdict's sum stands above its parts, so that both figures can be seen to agree.
void add_causes_of_one_run(BarsPlot& plot, const Result& result) {
  constexpr double kSmallestShareNamed = 0.005;
  PathParts rest = result.counters.critical_path;
  const Cause bound = bound_of(result);
  if (const std::optional<Pipe> pipe = mover_of(bound)) {
    PathParts transfers = result.counters.critical_waits[*pipe];
    transfers[bound] = rest[bound];
    plot.rows.push_back(path_bar(result, meaning_of(bound), transfers));
    for (const Cause cause : largest_first(transfers)) {
      const std::string_view part = cause == bound ? "the core's own port" : meaning_of(cause);
      plot.rows.emplace_back(path_bar(result, part, only(cause, transfers))).is_detail = true;
      rest[cause] -= transfers[cause];
    }
  }
  for (const Cause cause : largest_first(rest)) {
    if (ratio(rest[cause], result.counters.task_duration) < kSmallestShareNamed) break;
    plot.rows.push_back(path_bar(result, meaning_of(cause), only(cause, rest)));
    rest[cause] = {};
  }
  if (!largest_first(rest).empty()) plot.rows.push_back(path_bar(result, "all else", rest));
}

}  // namespace

Chart critical_path_chart(const RunSet& set) {
  BarsPlot plot{.unit = "us", .has_legend = set.runs.size() > 1};
  for (const Cause cause : kCauses) plot.keys.push_back({std::string(meaning_of(cause)), std::string(name_of(cause))});
  if (set.runs.size() == 1) {
    plot.full = set.runs.front().result.duration().count;
    plot.rows.push_back({.label = set.panel_title(set.runs.front())});
    add_causes_of_one_run(plot, set.runs.front().result);
  } else {
    for (const NamedRun& run : set.runs) {
      plot.rows.push_back(path_bar(run.result, run.name, run.result.counters.critical_path));
      plot.rows.back().note = to_text(run.result.duration());
    }
  }
  const bool has_fixed = std::ranges::any_of(
      set.runs, [](const NamedRun& run) { return run.result.list && run.result.list->fixed > Microseconds{}; });
  return {"critical-path",
          "Where the time goes",
          "The critical path is the chain of steps, each waiting for the one before, that ends last. Its parts add up "
          "to the whole time, so only shortening one of them makes the kernel faster.",
          {{"", plot}},
          "",
          0,
          has_fixed ? "The steps that are not simulated are left out." : ""};
}

}  // namespace cubesim::html
