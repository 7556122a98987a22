#include <algorithm>

#include "plots/figures.h"
#include "plots/html/charts/run_charts.h"

namespace cubesim::html {
namespace {

// Runs may have different tensors, so these go by name.
std::vector<Key> tensors_in_conflict(const RunSet& set) {
  std::vector<Key> keys;
  for (const NamedRun& run : set.runs) {
    const std::vector<Microseconds> stalls = conflict_stall_by_tensor(run.result);
    for (std::size_t tensor = 0; tensor < stalls.size(); ++tensor) {
      const std::string label = "tensor " + run.result.tensors[tensor].name;
      if (rounded(stalls[tensor].count) > 0 && std::ranges::count(keys, label, &Key::label) == 0) {
        keys.push_back({label, series_tone(keys.size())});
      }
    }
  }
  return keys;
}

ColumnsPanel conflicts_panel(const NamedRun& run, const std::vector<Key>& keys) {
  ColumnsPanel panel{.title = run.name};
  const std::vector<CoreCounters>& cores = run.result.counters.cores;
  for (int index = 0; index < std::ssize(cores); ++index) {
    const CoreCounters& core = cores[index];
    if (core.gm_read + core.gm_written == 0_B) continue;
    const bool is_vector = core.core.kind == CoreKind::kAiv;
    Bar column{(is_vector ? "v" : "") + std::to_string(core.core.index), std::vector<double>(keys.size()),
               run.core_name(index)};
    for (std::size_t tensor = 0; tensor < std::min(core.conflict_stall_by_tensor.size(), run.result.tensors.size());
         ++tensor) {
      const auto key = std::ranges::find(keys, "tensor " + run.result.tensors[tensor].name, &Key::label);
      if (key == keys.end()) continue;
      column.values[key - keys.begin()] = rounded(run.microseconds(core.conflict_stall_by_tensor[tensor]));
    }
    panel.columns.push_back(column);
  }
  return panel;
}

}  // namespace

Chart conflicts_chart(const RunSet& set) {
  ColumnsPlot plot{.unit = "us", .keys = tensors_in_conflict(set)};
  if (plot.keys.empty()) return {};
  for (const NamedRun& run : set.runs) plot.panels.push_back(conflicts_panel(run, plot.keys));
  return {"conflicts",
          "Conflict stalls by core and tensor (us)",
          "The time that each core's transfers lost because another core was fetching or using the same address.",
          {{"", plot}}};
}

}  // namespace cubesim::html
