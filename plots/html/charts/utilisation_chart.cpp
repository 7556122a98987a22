#include <algorithm>

#include "plots/html/charts/run_charts.h"
#include "plots/units_text.h"

namespace cubesim::html {
namespace {

struct Gauge {
  std::string_view key;  // Of the summary.
  std::string_view label;
  std::string_view tone;
};

void add_gauges(BarsPlot& plot, const Summary& summary, const std::string& heading, const std::vector<Gauge>& gauges) {
  if (std::ranges::none_of(gauges, [&](const Gauge& gauge) { return summary[gauge.key] > 0; })) return;
  plot.rows.push_back({.label = heading});
  for (const Gauge& gauge : gauges) {
    const double share = summary[gauge.key] / (gauge.key.ends_with("_pct") ? 100 : 1);
    if (share <= 0) continue;
    plot.keys.push_back({std::string(gauge.key), std::string(gauge.tone)});
    Bar bar{std::string(gauge.label), std::vector<double>(plot.keys.size()), percent_text(share), true};
    bar.values.back() = rounded(100 * share);
    plot.rows.push_back(bar);
  }
}

}  // namespace

Chart utilisation_chart(const RunSet& set) {
  if (set.runs.size() > 1) return {};
  const Summary& summary = set.runs.front().result.summary;
  BarsPlot plot{.unit = "%", .full = 100};
  add_gauges(plot, summary, "Of the chip's peak",
             {{"cube_utilization_pct", "cube arithmetic", "mac"},
              {"gm_to_l1_bw_usage_pct", "GM to L1 bandwidth", "mte2"},
              {"l2_bw_usage_pct", "L2 read bandwidth", "l2"},
              {"hbm_bw_usage_pct", "HBM bandwidth", "hbm"}});
  add_gauges(plot, summary, "Of an AIC's time",
             {{"aic_mte2_ratio", "MTE2: GM to L1", "mte2"},
              {"aic_mte1_ratio", "MTE1: L1 to L0", "mte1"},
              {"aic_mac_ratio", "CUBE: multiplies", "mac"},
              {"aic_fixpipe_ratio", "FIXP: stores results", "fixpipe"},
              {"aic_scalar_ratio", "SCALAR: issues instructions", "scalar"}});
  add_gauges(plot, summary, "Of an AIV's time",
             {{"aiv_mte2_ratio", "MTE2: GM to UB", "mte2"},
              {"aiv_vec_ratio", "VECTOR: computes", "vec"},
              {"aiv_mte3_ratio", "MTE3: UB to GM", "mte3"},
              {"aiv_scalar_ratio", "SCALAR: issues instructions", "scalar"}});
  if (plot.rows.empty()) return {};
  return {"utilisation",
          "How busy each unit is",
          "Units work side by side, so these shares do not add up. As in the vendor's profiler, a pipe counts as busy "
          "while its transfer waits for memory.",
          {{"", plot}}};
}

}  // namespace cubesim::html
