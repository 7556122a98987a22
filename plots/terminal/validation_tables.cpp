#include "plots/terminal/validation_tables.h"

#include <fmt/format.h>

#include <cmath>

#include "plots/text/grid.h"
#include "plots/text/safe_text.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

// "aic_mte2_time_us" is "mte2", "aic_time_max_us" is "max", and "aiv_mte2_time_us" is "aiv_mte2".
std::string short_figure_name(std::string key) {
  if (key.ends_with("_us")) key.resize(key.rfind('_'));
  for (const std::string_view filler : {"_time", "_duration", "aic_"}) {
    if (const std::size_t at = key.find(filler); at != std::string::npos) key.erase(at, filler.size());
  }
  return key;
}

// Times by their error. A share, which may be near zero, is shown beside its measurement.
std::string other_figures_text(const ScenarioCheck& check) {
  std::string text;
  for (const FigureCheck& figure : check.others) {
    text += (text.empty() ? "" : ", ") + short_figure_name(figure.key) + ' ';
    text += figure.is_time() && figure.measured > 0
                ? fmt::format("{:+}%", std::lround(100 * figure.error()))
                : fmt::format("{} for {}", to_text(Figure{figure.key, figure.predicted}),
                              to_text(Figure{figure.key, figure.measured}));
  }
  return text;
}

Grid scenario_grid(const Validation& validation, bool low) {
  Grid grid{{{"Scenario"},
             {"confidence"},
             {"time"},
             {"measured us", Align::kRight},
             {"predicted us", Align::kRight},
             {"error", Align::kRight},
             {"bound"},
             {"other figures"}}};
  for (const ScenarioCheck& check : validation.scenarios) {
    if ((check.confidence == Confidence::kLow) != low) continue;
    grid.rows.push_back({check.name, std::string(confidence_text(check.confidence)),
                         short_figure_name(check.judged.key), fmt::format("{:.2f}", check.judged.measured),
                         fmt::format("{:.2f}", check.judged.predicted), change_text(check.judged.error()), check.bound,
                         other_figures_text(check)});
  }
  return grid;
}

Grid statistics_grid(const std::string& title, const std::vector<ErrorStatistics>& rows) {
  Grid grid{{{title}}};
  for (const char* column : {"count", "mean", "median", "worst", "bias"})
    grid.columns.push_back({column, Align::kRight});
  for (const ErrorStatistics& row : rows) {
    grid.rows.push_back({row.label, std::to_string(row.count), percent_text(row.mean), percent_text(row.median),
                         percent_text(row.worst), change_text(row.bias)});
  }
  return grid;
}

std::string order_text(const GroupCheck& group) {
  if (group.pairs_with_order() == 0) return "too close";
  return fmt::format("{} of {}", group.pairs_with_order() - group.pairs_misordered(), group.pairs_with_order());
}

Grid group_grid(const Validation& validation) {
  Grid grid{{{"Group"}}};
  for (const char* column : {"mean error", "pairs in order", "ratio error", "worst ratio", "on silicon"}) {
    grid.columns.push_back({column, Align::kRight});
  }
  for (const GroupCheck& group : validation.groups) {
    const PairCheck& worst =
        *std::ranges::max_element(group.pairs, {}, [](const PairCheck& pair) { return std::abs(pair.error()); });
    grid.rows.push_back({group.name, percent_text(group.times.mean), order_text(group), percent_text(group.ratios.mean),
                         fmt::format("{:.3f}", worst.predicted_ratio), fmt::format("{:.3f}", worst.measured_ratio)});
  }
  return grid;
}

Grid misordered_grid(const Validation& validation) {
  Grid grid{{{"Out of order: slower on silicon"}, {"faster"}, {"ratio", Align::kRight}, {"predicted", Align::kRight}}};
  for (const GroupCheck& group : validation.groups) {
    for (const PairCheck& pair : group.pairs) {
      if (!pair.misordered()) continue;
      grid.rows.push_back({pair.slower, pair.faster, fmt::format("{:.3f}", pair.measured_ratio),
                           fmt::format("{:.3f}", pair.predicted_ratio)});
    }
  }
  return grid;
}

Grid unchecked_grid(const Validation& validation) {
  Grid grid{{{"Could not run"}, {"reason"}}};
  for (const UncheckedScenario& failure : validation.failed) grid.rows.push_back({failure.name, failure.reason});
  return grid;
}

std::vector<std::pair<std::string_view, Grid>> validation_grids(const Validation& validation) {
  return {{"library-scenarios", scenario_grid(validation, true)},
          {"scenarios", scenario_grid(validation, false)},
          {"groups", group_grid(validation)},
          {"misordered", misordered_grid(validation)},
          {"by-figure", statistics_grid("Other figure", validation.by_figure)},
          {"by-chip", statistics_grid("Chip", validation.by_chip)},
          {"by-confidence", statistics_grid("Confidence", validation.by_confidence)},
          {"failed", unchecked_grid(validation)}};
}

std::string validation_legend(const Validation& validation) {
  std::string text = "An error above zero is a prediction that is too slow.";
  if (validation.by_confidence.size() > 1 &&
      validation.by_confidence.back().label == confidence_text(Confidence::kLow)) {
    text += " The rows by chip and by figure leave out the scenarios of low confidence.";
  }
  if (const auto expecting = std::ranges::count_if(
          validation.scenarios, [](const ScenarioCheck& check) { return check.expected_error.has_value(); })) {
    text += fmt::format(" Silicon is inside the expected error in {} of the {} scenarios that have one.",
                        std::ranges::count_if(validation.scenarios, &ScenarioCheck::as_expected), expecting);
  }
  if (validation.groups.empty()) return text;
  std::ptrdiff_t ordered = 0;
  std::ptrdiff_t wrong = 0;
  for (const GroupCheck& group : validation.groups) {
    ordered += group.pairs_with_order();
    wrong += group.pairs_misordered();
  }
  return text + fmt::format(
                    " Within groups, {} of the {} pairs that differ by over {:g}% are in the right order, and ratios "
                    "are off by {} on average.",
                    ordered - wrong, ordered, 100 * kOrderThreshold, percent_text(validation.ratios.mean));
}

}  // namespace

std::string validation_text(const Validation& validation) {
  std::string text;
  for (const auto& [name, grid] : validation_grids(validation)) text += terminal_grid(grid);
  return text + wrapped(validation_legend(validation));
}

std::string validation_markdown(const Validation& validation) {
  std::string text;
  for (const auto& [name, grid] : validation_grids(validation)) text += markdown_grid(name, grid);
  return text;
}

}  // namespace cubesim
