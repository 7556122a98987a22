#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "plots/figures.h"
#include "plots/html/charts/run_charts.h"
#include "plots/text/explanation.h"
#include "plots/text/verdict.h"
#include "plots/units_text.h"

namespace cubesim::html {
namespace {

// In tera-operations a second, and terabytes a second.
struct Roofs {
  double cube = 0;
  double hbm = 0;
  double l2 = 0;

  bool operator==(const Roofs&) const = default;
};

double operations_per_cube_cycle(const Result& result) {
  const DType dtype = result.scenario.workload->demand(result.scenario.chip).dtype;
  return 2.0 * kFractalRows * kFractalRows * result.scenario.chip.cube_k_per_cycle[dtype];
}

double operations_of(const Result& result) {
  if (const auto operations = result.scenario.workload->demand(result.scenario.chip).operations) return *operations;
  Cycles work;
  for (const CoreCounters& core : result.counters.cores) work += core.cube_work;
  return work.count * operations_per_cube_cycle(result);
}

Roofs roofs_of(const Result& result) {
  const Chip& chip = result.scenario.chip;
  return {operations_per_cube_cycle(result) * chip.aics * chip.clock.count / 1e3,
          gigabytes_per_second(chip.hbm_peak, chip.clock) / 1e3, gigabytes_per_second(chip.l2_peak, chip.clock) / 1e3};
}

double hbm_bytes_of(const Summary& summary) { return summary["hbm_read_bytes"] + summary["hbm_write_bytes"]; }
double l2_bytes_of(const Summary& summary) { return summary["gm_to_l1_bytes"] + summary["gm_to_ub_bytes"]; }

void add_roofline_points(XyPlot& plot, const NamedRun& run) {
  const Summary& summary = run.result.summary;
  const double operations = operations_of(run.result);
  const double rate = operations / run.result.duration().count / 1e6;
  const auto add = [&](std::string_view memory, double bytes, const char* style) {
    if (bytes <= 0) return;
    const std::string tip =
        fmt::format("{}\n{:.4g} TOPS at {:.4g} operations per byte of {}", run.name, rate, operations / bytes, memory);
    plot.series.push_back(
        {{fmt::format("{}, per {} byte", run.name, memory), run.tone}, style, {{operations / bytes, rate, tip}}});
  };
  add("HBM", hbm_bytes_of(summary), "dots");
  add("L2", l2_bytes_of(summary), "rings");
}

// Of the peaks, the one that the run comes closest to. Being under a roof says nothing of what holds a run there.
std::string lowest_roof_sentence(const NamedRun& run) {
  const Summary& summary = run.result.summary;
  const Roofs roofs = roofs_of(run.result);
  const double tera_per_second = 1 / (1e6 * run.result.duration().count);
  const std::array<std::pair<double, std::string_view>, 3> shares{
      {{tera_per_second * operations_of(run.result) / roofs.cube, "the cubes'"},
       {tera_per_second * hbm_bytes_of(summary) / roofs.hbm, "HBM's"},
       {tera_per_second * l2_bytes_of(summary) / roofs.l2, "L2's"}}};
  const auto [share, owner] = std::ranges::max(shares);
  return fmt::format("{} reaches {} of its lowest roof, which is {}.", run.name, percent_text(share), owner);
}

}  // namespace

Chart roofline_chart(const RunSet& set) {
  XyPlot points;
  std::vector<Roofs> all_roofs;
  std::string finding;
  for (const NamedRun& run : set.runs) {
    if (operations_of(run.result) <= 0) continue;
    add_roofline_points(points, run);
    finding += (finding.empty() ? "" : " ") + lowest_roof_sentence(run);
    if (std::ranges::count(all_roofs, roofs_of(run.result)) == 0) all_roofs.push_back(roofs_of(run.result));
  }
  if (points.series.empty()) return {};

  std::vector<double> intensities;
  for (const XySeries& series : points.series) intensities.push_back(series.points.front().x);
  for (const Roofs& roofs : all_roofs)
    intensities.insert(intensities.end(), {roofs.cube / roofs.l2, roofs.cube / roofs.hbm});
  const double left = std::ranges::min(intensities) / 3;
  const double right = std::ranges::max(intensities) * 3;

  XyPlot plot{.x = {"operations per byte", true}, .y = {"tera-operations a second (TOPS)", true}};
  for (const Roofs& roofs : all_roofs) {
    const auto add = [&](std::string_view memory, double bandwidth, const char* style) {
      plot.series.push_back(
          {{fmt::format("{} {:.2f} TB/s, cubes {:.0f} TOPS", memory, bandwidth, roofs.cube), "soft"},
           style,
           {{left, left * bandwidth, ""}, {roofs.cube / bandwidth, roofs.cube, ""}, {right, roofs.cube, ""}}});
    };
    add("HBM", roofs.hbm, "line");
    add("L2", roofs.l2, "dashes");
  }
  plot.series.insert(plot.series.end(), points.series.begin(), points.series.end());
  if (set.runs.size() == 1)
    finding += " The critical path says why it gets no further. " + limit_sentence(set.runs.front().result);
  return {
      .id = "roofline",
      .title = "Roofline",
      .caption =
          "A roof is the most that the chip's peaks allow a kernel with this traffic: the solid line for a dot, and "
          "the dashed one for a ring. Latency, conflicts and each core's own pipes are not drawn, so a kernel that "
          "is well below its roofs is held back by those, whichever roof is above it.",
      .views = {{"", plot}},
      .finding = finding};
}

}  // namespace cubesim::html
