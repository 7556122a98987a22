#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plots/html/page.h"
#include "plots/html/study_reports.h"
#include "plots/terminal/validation_tables.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

struct CheckedPoint {
  Confidence confidence;
  html::XyPoint point;
};

// The less certain are drawn first and hollow, so that they hide nothing.
void add_checked_points(html::XyPlot& plot, const std::vector<CheckedPoint>& points) {
  for (const Confidence confidence : {Confidence::kLow, Confidence::kMedium, Confidence::kHigh}) {
    html::XySeries series{
        {fmt::format("{} confidence", confidence_text(confidence)),
         confidence == Confidence::kLow ? "soft" : html::series_tone(static_cast<std::size_t>(confidence))},
        confidence == Confidence::kLow ? "rings" : "dots",
        {}};
    for (const CheckedPoint& checked : points) {
      if (checked.confidence == confidence) series.points.push_back(checked.point);
    }
    if (!series.points.empty()) plot.series.push_back(series);
  }
}

// With `as_ratio`, the height is predicted over measured, which shows small errors better.
html::XyPlot predictions_plot(const Validation& validation, bool as_ratio) {
  std::vector<CheckedPoint> points;
  std::vector<double> times;
  for (const ScenarioCheck& check : validation.scenarios) {
    const FigureCheck& figure = check.judged;
    if (figure.measured <= 0 || figure.predicted <= 0) continue;
    times.push_back(figure.measured);
    points.push_back({check.confidence,
                      {figure.measured, as_ratio ? 1 + figure.error() : figure.predicted,
                       fmt::format("{} on {}\nmeasured {:.2f} us, predicted {:.2f} us ({})", check.name, check.chip,
                                   figure.measured, figure.predicted, change_text(figure.error()))}});
  }
  html::XyPlot plot{.x = {"measured (us)", true}, .y = {as_ratio ? "predicted over measured" : "predicted (us)", true}};
  if (points.empty()) return plot;
  const double left = std::ranges::min(times) / 1.2;
  const double right = std::ranges::max(times) * 1.2;
  const auto add_guide = [&](const char* label, const char* style, double factor) {
    plot.series.push_back({{label, "soft"},
                           style,
                           {{left, factor * (as_ratio ? 1 : left), ""}, {right, factor * (as_ratio ? 1 : right), ""}}});
  };
  add_guide("exact", "line", 1);
  add_guide("off by 10%", "dashes", 1.1);
  add_guide("", "dashes", 0.9);
  add_checked_points(plot, points);
  return plot;
}

html::Chart group_errors_chart(const Validation& validation) {
  html::BarsPlot plot{.unit = "%", .keys = {{"mean absolute error", "busy"}}};
  for (const GroupCheck& group : validation.groups) {
    std::string note = fmt::format("{} over {}, worst {}", percent_text(group.times.mean), group.times.count,
                                   percent_text(group.times.worst));
    if (group.pairs_misordered() > 0) {
      note += fmt::format("; {} of {} pairs out of order", group.pairs_misordered(), group.pairs_with_order());
    }
    plot.rows.push_back({group.name, {100 * group.times.mean}, note});
  }
  if (plot.rows.empty()) return {};
  return {"group-errors",
          "Mean error by experiment",
          "A group is the scenarios of one published experiment.",
          {{"", plot}}};
}

std::vector<ScenarioCheck> worst_first(std::vector<ScenarioCheck> checks) {
  std::ranges::stable_sort(checks, std::greater{},
                           [](const ScenarioCheck& check) { return std::abs(check.judged.error()); });
  return checks;
}

void add_worst_errors(html::Page& page, const Validation& validation) {
  const std::vector<ScenarioCheck> checks = worst_first(validation.scenarios);
  std::vector<html::TableRow> rows;
  for (const ErrorStatistics& errors : validation.by_confidence) {
    const auto worst = std::ranges::find(checks, errors.label,
                                         [](const ScenarioCheck& check) { return confidence_text(check.confidence); });
    rows.push_back({{errors.label, std::to_string(errors.count), percent_text(errors.mean), percent_text(errors.median),
                     change_text(errors.bias), percent_text(errors.worst), worst == checks.end() ? "" : worst->name}});
  }
  page.add_table({{"confidence"},
                  {"scenarios", Align::kRight},
                  {"mean", Align::kRight},
                  {"median", Align::kRight},
                  {"bias", Align::kRight},
                  {"worst", Align::kRight},
                  {"worst scenario"}},
                 rows);
}

void add_checked_scenarios(html::Page& page, const Validation& validation) {
  std::vector<html::TableRow> rows;
  for (const ScenarioCheck& check : worst_first(validation.scenarios)) {
    rows.push_back({{check.name, check.chip, std::string(confidence_text(check.confidence)),
                     to_text(Microseconds{check.judged.measured}), to_text(Microseconds{check.judged.predicted}),
                     change_text(check.judged.error()), check.bound},
                    check.confidence == Confidence::kLow});
  }
  page.add_heading("Scenarios, the largest error first");
  page.add_sortable_table({{"scenario"},
                           {"chip"},
                           {"confidence"},
                           {"measured", Align::kRight},
                           {"predicted", Align::kRight},
                           {"error", Align::kRight},
                           {"bound"}},
                          rows);
}

}  // namespace

std::string validation_report(const Validation& validation) {
  html::Page page("validate", "Predictions against silicon");
  std::vector<Fact> headlines;
  for (const ErrorStatistics& errors : validation.by_confidence) {
    headlines.push_back({fmt::format("mean error, {} confidence", errors.label), percent_text(errors.mean)});
    headlines.push_back({fmt::format("worst error, {} confidence", errors.label), percent_text(errors.worst)});
  }
  page.add_headlines(headlines);
  page.begin_card("How far off the predictions are");
  add_worst_errors(page, validation);
  page.add_paragraph(
      "Confidence is about the measurement. High: the chip, tiling and kernel are all known. Medium: something was "
      "inferred. Low: a library chose a tiling that is not known. An error above zero is a prediction that is too "
      "slow. A scenario that the chip's parameters were fitted to flatters the model.",
      html::Emphasis::kAside);
  if (const std::size_t failed = validation.failed.size(); failed > 0) {
    page.add_paragraph(fmt::format("{} of {} scenarios could not run.", failed, failed + validation.scenarios.size()));
  }
  for (const UncheckedScenario& failure : validation.failed) {
    page.add_paragraph(fmt::format("{} could not run: {}", failure.name, failure.reason), html::Emphasis::kWarning);
  }
  page.end_card();
  if (const html::XyPlot times = predictions_plot(validation, false); !times.series.empty()) {
    page.add_chart({"predicted-against-measured", "Predicted against measured", "", {{"", times}}});
    page.add_chart({"errors", "Each scenario's error", "", {{"", predictions_plot(validation, true)}}});
  }
  page.add_chart(group_errors_chart(validation));
  add_checked_scenarios(page, validation);
  page.begin_details("Errors by pipe, chip and pair");
  page.add_code(validation_text(validation));
  page.end_details();
  return std::move(page).finish();
}

}  // namespace cubesim
