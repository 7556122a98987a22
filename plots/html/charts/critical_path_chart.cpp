#include <fmt/core.h>

#include <algorithm>

#include "plots/figures.h"
#include "plots/html/charts/run_charts.h"
#include "plots/text/explanation.h"
#include "plots/units_text.h"

namespace cubesim::html {
namespace {

std::vector<Cause> largest_first(const Result& result, std::vector<Cause> causes) {
  std::erase_if(causes, [&](Cause cause) { return path_time(result, cause).count <= 0; });
  std::ranges::stable_sort(causes, std::greater{}, [&](Cause cause) { return path_time(result, cause); });
  return causes;
}

// What the verdict counts as one when a pipe that moves data is the bound: that pipe, and then the waits for memory.
std::vector<Cause> causes_of_transfers(const Result& result) {
  for (const Cause mover : {Cause::kMte2, Cause::kFixpipe, Cause::kMte3}) {
    if (name_of(mover) == result.summary.bound) return {mover, Cause::kHbm, Cause::kL2, Cause::kAddressConflict};
  }
  return {};
}

Bar path_bar(const Result& result, std::string label, const std::vector<Cause>& causes) {
  Bar bar{std::move(label), std::vector<double>(kCauses.size())};
  Microseconds total;
  for (const Cause cause : causes) {
    bar.values[static_cast<std::size_t>(cause)] = rounded(path_time(result, cause).count);
    total += path_time(result, cause);
  }
  bar.note = fmt::format("{:.0f}%, {}", 100 * ratio(total, result.duration()), to_text(total));
  return bar;
}

// A row for each cause. The verdict's sum stands above its parts, so that both figures can be seen to agree.
void add_causes_of_one_run(BarsPlot& plot, const Result& result) {
  constexpr double kSmallestShareNamed = 0.005;
  const std::vector<Cause> transfers = causes_of_transfers(result);
  if (!transfers.empty()) plot.rows.push_back(path_bar(result, std::string(meaning_of(transfers.front())), transfers));
  for (const Cause cause : largest_first(result, transfers)) {
    const std::string_view part = cause == transfers.front() ? "the core's own port" : meaning_of(cause);
    plot.rows.emplace_back(path_bar(result, std::string(part), {cause})).is_detail = true;
  }
  std::vector<Cause> small;
  for (const Cause cause : largest_first(result, {kCauses.begin(), kCauses.end()})) {
    if (std::ranges::count(transfers, cause) > 0) continue;
    if (ratio(path_time(result, cause), result.duration()) < kSmallestShareNamed) {
      small.push_back(cause);
    } else {
      plot.rows.push_back(path_bar(result, std::string(meaning_of(cause)), {cause}));
    }
  }
  if (!small.empty()) plot.rows.push_back(path_bar(result, "all else", small));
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
      plot.rows.push_back(path_bar(run.result, run.name, {kCauses.begin(), kCauses.end()}));
      plot.rows.back().note = to_text(run.result.duration());
    }
  }
  return {"critical-path",
          "Where the time goes",
          "The critical path is the chain of steps, each waiting for the one before, that ends last. Its parts add up "
          "to the whole time, so only shortening one of them makes the kernel faster.",
          {{"", plot}}};
}

}  // namespace cubesim::html
