#include "plots/html/charts/sweep_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "models/input/numbers.h"
#include "plots/units_text.h"

namespace cubesim::html {
namespace {

constexpr std::size_t kMostCurves = 8;
constexpr std::size_t kMostMarks = 4096;
constexpr std::array<std::string_view, 6> kSweepFigures{
    "task_duration_us", "cube_utilization_pct",          "hbm_bw_usage_pct",
    "l2_hit_rate",      "aic_address_conflict_stall_us", "aiv_address_conflict_stall_us"};

// What varies between points: a key, or the scenario.
class Dimension {
 public:
  Dimension(std::string name, std::optional<std::size_t> axis) : name_(std::move(name)), axis_(axis) {}

  void add(const std::string& value) {
    if (indices_.try_emplace(value, values_.size()).second) values_.push_back(value);
  }
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] std::size_t index_of(const SweepRow& row) const { return indices_.at(value_of(row)); }
  [[nodiscard]] const std::string& value_of(const SweepRow& row) const { return axis_ ? row.values[*axis_] : row.name; }
  [[nodiscard]] std::string setting_of(const SweepRow& row) const {
    return axis_ ? name_ + '=' + value_of(row) : row.name;
  }
  [[nodiscard]] XyAxis as_categories() const { return {name_, false, values_}; }

  // Numbers go on a scale, which is logarithmic when they grow by factors.
  [[nodiscard]] XyAxis as_scale() const {
    std::vector<double> numbers;
    for (const std::string& value : values_) numbers.push_back(parse_number(value).value_or(-1));
    std::ranges::sort(numbers);
    if (numbers.front() < 0) return as_categories();
    const bool spreads =
        numbers.back() >= 8 * numbers.front() && numbers[(numbers.size() - 1) / 2] < 0.3 * numbers.back();
    return {name_, numbers.front() > 0 && numbers.size() > 2 && spreads, {}};
  }

 private:
  std::string name_;
  std::optional<std::size_t> axis_;
  std::vector<std::string> values_;
  std::map<std::string, std::size_t> indices_;
};

// The one with the most values comes first. There is at least one.
std::vector<Dimension> dimensions_of(const Sweep& sweep) {
  std::vector<Dimension> dimensions;
  for (const SweepAxis& axis : sweep.axes) {
    Dimension& dimension = dimensions.emplace_back(axis.key, dimensions.size());
    for (const std::string& value : axis.values) dimension.add(value);
  }
  Dimension& scenarios = dimensions.emplace_back("scenario", std::nullopt);
  for (const SweepRow& row : sweep.rows) scenarios.add(row.name);
  std::ranges::stable_sort(dimensions, std::greater{}, &Dimension::size);
  while (dimensions.size() > 1 && dimensions.back().size() < 2) dimensions.pop_back();
  return dimensions;
}

std::string settings_text(std::span<const Dimension> dimensions, const SweepRow& row) {
  std::string text;
  for (const Dimension& dimension : dimensions) text += (text.empty() ? "" : ", ") + dimension.setting_of(row);
  return text;
}

std::string point_tip(std::span<const Dimension> dimensions, const SweepRow& row, std::string_view key) {
  const Summary& summary = row.run.summary.value();
  return fmt::format("{}\n{}, bound by {}", settings_text(dimensions, row), to_text(Figure{key, summary[key]}),
                     summary.bound);
}

struct Curve {
  std::string label;
  std::vector<const SweepRow*> rows;
  double mean_duration = 0;
};

// One for each combination of the dimensions after the first, in the sweep's order.
std::vector<Curve> curves_of(const Sweep& sweep, std::span<const Dimension> dimensions) {
  std::vector<Curve> curves;
  std::map<std::string, std::size_t> indices;
  for (const SweepRow& row : sweep.rows) {
    if (!row.run.summary) continue;
    const auto [entry, is_new] = indices.try_emplace(settings_text(dimensions.subspan(1), row), curves.size());
    if (is_new) curves.push_back({entry->first, {}, 0});
    Curve& curve = curves[entry->second];
    curve.rows.push_back(&row);
    curve.mean_duration += (duration_of(row) - curve.mean_duration) / static_cast<double>(curve.rows.size());
  }
  return curves;
}

XyPlot curves_plot(std::span<const Dimension> dimensions, const std::vector<Curve>& curves, std::string_view key) {
  const Dimension& along = dimensions.front();
  XyPlot plot{.x = along.as_scale(), .y = {std::string(key), false, {}}};
  const bool numeric = plot.x.categories.empty();
  const bool marked = along.size() * curves.size() <= kMostMarks / 4;
  std::vector<double> values;
  for (const Curve& curve : curves) {
    XySeries series{{curve.label, series_tone(plot.series.size())}, numeric ? "curve" : "dots", {}};
    for (const SweepRow* row : curve.rows) {
      const double x = numeric ? parse_number(along.value_of(*row)).value() : static_cast<double>(along.index_of(*row));
      values.push_back(row->run.summary.value()[key]);
      series.points.push_back({x, values.back(), marked || !numeric ? point_tip(dimensions, *row, key) : ""});
    }
    std::ranges::stable_sort(series.points, {}, &XyPoint::x);
    plot.series.push_back(series);
  }
  const auto [lowest, highest] = std::ranges::minmax(values);
  plot.y.log = key == kSweepFigures.front() && highest > 20 * lowest;
  return plot;
}

}  // namespace

double duration_of(const SweepRow& row) { return row.run.summary.value()[kSweepFigures.front()]; }

std::string point_text(const Sweep& sweep, const SweepRow& row) { return settings_text(dimensions_of(sweep), row); }

Chart sweep_curves_chart(const Sweep& sweep) {
  const std::vector<Dimension> dimensions = dimensions_of(sweep);
  std::vector<Curve> curves = curves_of(sweep, dimensions);
  if (curves.empty()) return {};
  Chart chart{.id = "sweep-curves", .title = "Curves"};
  if (curves.size() > kMostCurves) {
    chart.caption = fmt::format("The {} curves of {} with the lowest mean time, among those with the most points.",
                                kMostCurves, curves.size());
    std::ranges::stable_sort(
        curves, {}, [](const Curve& curve) { return std::pair(-std::ssize(curve.rows), curve.mean_duration); });
    curves.resize(kMostCurves);
  }
  for (const std::string_view key : kSweepFigures)
    chart.views.push_back({std::string(key), curves_plot(dimensions, curves, key)});
  return chart;
}

Chart sweep_heat_map_chart(const Sweep& sweep) {
  const std::vector<Dimension> dimensions = dimensions_of(sweep);
  if (dimensions.size() < 2) return {};
  std::map<std::pair<std::size_t, std::size_t>, const SweepRow*> fastest;
  const SweepRow* best = nullptr;
  for (const SweepRow& row : sweep.rows) {
    if (!row.run.summary) continue;
    const SweepRow*& cell = fastest[{dimensions[0].index_of(row), dimensions[1].index_of(row)}];
    if (cell == nullptr || duration_of(row) < duration_of(*cell)) cell = &row;
    if (best == nullptr || duration_of(row) < duration_of(*best)) best = &row;
  }
  if (best == nullptr) return {};

  Chart chart{.id = "sweep-heat-map",
              .title = "Heat map",
              .caption = "The fastest point is outlined. An empty cell did not run."};
  if (dimensions.size() > 2)
    chart.caption += " Each cell shows the fastest of the points that differ in the other keys.";
  // A large map has room for one figure only.
  for (const std::string_view key :
       std::span(kSweepFigures).first(fastest.size() > kMostMarks ? 1 : kSweepFigures.size())) {
    HeatMapPlot plot{dimensions[0].as_categories(), dimensions[1].as_categories(), std::string(key), {}};
    for (const auto& [place, row] : fastest) {
      plot.cells.push_back(
          {place.first, place.second, row->run.summary.value()[key], point_tip(dimensions, *row, key), row == best});
    }
    chart.views.push_back({std::string(key), plot});
  }
  return chart;
}

}  // namespace cubesim::html
