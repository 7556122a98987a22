#include "plots/terminal/calibration_tables.h"

#include <fmt/format.h>

#include <cmath>

#include "models/scenario/chip_file.h"
#include "plots/text/grid.h"
#include "plots/text/safe_text.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

std::string fit_range_text(const Range& range) { return fmt::format("{:g} to {:g}", range.low, range.high); }

std::string uncertainty_text(const FittedParameter& parameter) {
  if (!parameter.uncertainty || parameter.scenarios_moved == 0) return "";
  return fmt::format("{:.{}f}", *parameter.uncertainty,
                     std::clamp(1 - static_cast<int>(std::floor(std::log10(*parameter.uncertainty))), 0, 9));
}

std::string fit_remark(const FittedParameter& parameter) {
  if (parameter.uncertainty && parameter.scenarios_moved == 0) return "no scenario depends on it";
  if (!parameter.rests_on.empty())
    return (parameter.at_bound() ? "at a bound, rests on " : "rests on ") + parameter.rests_on;
  if (parameter.at_bound()) return parameter.loose ? "at a bound, not pinned down" : "at a bound";
  return parameter.loose ? "not pinned down" : "";
}

Grid fitted_parameter_grid(const Calibration& calibration) {
  Grid grid{{{"Parameter"}}};
  for (const char* column : {"start", "fitted", "+-", "range", "scenarios"})
    grid.columns.push_back({column, Align::kRight});
  grid.columns.push_back({""});
  for (const FittedParameter& parameter : calibration.parameters) {
    grid.rows.push_back({parameter.key, fmt::format("{:g}", parameter.start), fmt::format("{:g}", parameter.value),
                         uncertainty_text(parameter), fit_range_text(parameter.range),
                         parameter.uncertainty ? std::to_string(parameter.scenarios_moved) : "",
                         fit_remark(parameter)});
  }
  return grid;
}

Grid every_parameter_grid(const Calibration& calibration) {
  Grid grid{{{"Parameter of " + calibration.chip.name}, {"value", Align::kRight}, {"origin"}, {"fit"}, {"source"}}};
  for (const Parameter& parameter : calibration.chip.all_parameters()) {
    std::string fit = parameter.fit_range ? "in " + fit_range_text(*parameter.fit_range) : "";
    const auto fitted = std::ranges::find(calibration.parameters, parameter.key, &FittedParameter::key);
    if (fitted != calibration.parameters.end()) {
      if (const std::string spread = uncertainty_text(*fitted); !spread.empty()) fit.insert(0, "±" + spread + " ");
      if (const std::string remark = fit_remark(*fitted); !remark.empty()) fit += "; " + remark;
    }
    grid.rows.push_back({parameter.key, fmt::format("{:g}", parameter.value), std::string(name_of(parameter.origin)),
                         fit, parameter.source});
  }
  return grid;
}

Grid left_out_grid(const Calibration& calibration) {
  Grid grid{{{"Group"}}};
  for (const char* column : {"count", "mean error", "when left out", "worst when left out"}) {
    grid.columns.push_back({column, Align::kRight});
  }
  const auto add = [&](const LeftOutErrors& group) {
    grid.rows.push_back({group.fitted.label, std::to_string(group.fitted.count), percent_text(group.fitted.mean),
                         percent_text(group.left_out.mean), percent_text(group.left_out.worst)});
  };
  std::ranges::for_each(calibration.groups, add);
  if (calibration.groups.size() > 1) add(calibration.all_groups);
  return grid;
}

Grid improvement_grid(const Calibration& calibration) {
  Grid grid{{{"Errors"}}};
  for (const char* column : {"count", "mean before", "mean after", "worst before", "worst after"}) {
    grid.columns.push_back({column, Align::kRight});
  }
  const auto add = [&](const std::string& label, const ErrorStatistics& before, const ErrorStatistics& after) {
    grid.rows.push_back({label, std::to_string(after.count), percent_text(before.mean), percent_text(after.mean),
                         percent_text(before.worst), percent_text(after.worst)});
  };
  for (std::size_t i = 0; i < calibration.after.by_confidence.size(); ++i) {
    const ErrorStatistics& after = calibration.after.by_confidence[i];
    add(after.label + " confidence", calibration.before.by_confidence[i], after);
  }
  if (calibration.after.ratios.count > 0) add("ratios in groups", calibration.before.ratios, calibration.after.ratios);
  return grid;
}

std::string fit_end_text(const Calibration& calibration) {
  const EnumArray<FitEnd, const char*, 3> ends{
      {"The fit converged", "The fit reached the limit of --iterations", "The fit ran out of its --budget"}};
  std::string text = fmt::format("{} (iterations: {}, simulations: {}).", ends[calibration.end], calibration.iterations,
                                 calibration.simulations);
  if (!calibration.parameters.front().uncertainty) text += " There was no time to measure the sensitivities.";
  if (calibration.groups_missed > 0) {
    text += fmt::format(" {} of {} groups were not left out; --start with --iterations 0 spends the budget on that.",
                        calibration.groups_missed, calibration.groups_missed + calibration.groups.size());
  }
  return text;
}

}  // namespace

std::string calibration_text(const Calibration& calibration) {
  return fmt::format("Architecture {}, written as {}\n\n", calibration.chip.architecture, calibration.chip.base) +
         terminal_grid(fitted_parameter_grid(calibration)) + terminal_grid(left_out_grid(calibration)) +
         terminal_grid(improvement_grid(calibration)) + wrapped(fit_end_text(calibration));
}

std::string calibration_markdown(const Calibration& calibration) {
  const std::string& architecture = calibration.chip.architecture;
  return markdown_grid("left-out-" + architecture, left_out_grid(calibration)) +
         markdown_grid("parameters-" + architecture, every_parameter_grid(calibration));
}

}  // namespace cubesim
