#include "plots/json/study_json.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "models/reports/error_scale.h"

namespace cubesim {
namespace {

using StudyJson = nlohmann::ordered_json;

constexpr int kStudyVersion = 1;

template <typename Items, typename Convert>
StudyJson json_array(const Items& items, Convert convert) {
  StudyJson array = StudyJson::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

std::string study_text(const StudyJson& json, int indent) {
  return json.dump(indent, ' ', false, StudyJson::error_handler_t::replace);
}

std::string study_file(const StudyJson& json) { return study_text(json, 2) + '\n'; }

StudyJson expected_error_value(const std::optional<double>& share) {
  return share ? StudyJson(expected_error_pct(*share)) : StudyJson();
}

StudyJson statistics_object(const ErrorStatistics& statistics) {
  return {{"count", statistics.count},
          {"mean", statistics.mean},
          {"median", statistics.median},
          {"worst", statistics.worst},
          {"bias", statistics.bias}};
}

StudyJson statistics_by_label_object(const std::vector<ErrorStatistics>& rows) {
  StudyJson object = StudyJson::object();
  for (const ErrorStatistics& row : rows) object[row.label] = statistics_object(row);
  return object;
}

StudyJson figure_check_object(const FigureCheck& figure) {
  return {{"measured", figure.measured},
          {"predicted", figure.predicted},
          {"error", figure.measured > 0 ? StudyJson(figure.error()) : StudyJson()}};
}

StudyJson scenario_check_object(const ScenarioCheck& check) {
  StudyJson object{{"name", check.name},
                   {"chip", check.chip},
                   {"group", check.group},
                   {"confidence", confidence_text(check.confidence)},
                   {"judged_by", check.judged.key}};
  object.update(figure_check_object(check.judged));
  object["expected_error_pct"] = expected_error_value(check.expected_error);
  object["bound"] = check.bound;
  object["figures"] = StudyJson::object();
  for (const FigureCheck& figure : check.others) object["figures"][figure.key] = figure_check_object(figure);
  object["source"] = check.source;
  return object;
}

StudyJson pair_check_object(const PairCheck& pair) {
  return {{"slower", pair.slower},
          {"faster", pair.faster},
          {"measured_ratio", pair.measured_ratio},
          {"predicted_ratio", pair.predicted_ratio},
          {"error", pair.error()},
          {"in_order", pair.has_order() ? StudyJson(!pair.misordered()) : StudyJson()}};
}

StudyJson group_check_object(const GroupCheck& group) {
  return {{"name", group.name},
          {"in_order", group.pairs_misordered() == 0},
          {"times", statistics_object(group.times)},
          {"ratios", statistics_object(group.ratios)},
          {"pairs", json_array(group.pairs, pair_check_object)}};
}

StudyJson unchecked_object(const UncheckedScenario& failure) {
  return {{"name", failure.name}, {"reason", failure.reason}};
}

StudyJson validation_object(const Validation& validation) {
  return {{"version", kStudyVersion},
          {"by_confidence", statistics_by_label_object(validation.by_confidence)},
          {"by_chip", statistics_by_label_object(validation.by_chip)},
          {"by_figure", statistics_by_label_object(validation.by_figure)},
          {"ratios", statistics_object(validation.ratios)},
          {"scenarios", json_array(validation.scenarios, scenario_check_object)},
          {"groups", json_array(validation.groups, group_check_object)},
          {"failed", json_array(validation.failed, unchecked_object)}};
}

StudyJson fitted_parameter_object(const FittedParameter& parameter) {
  StudyJson object{{"key", parameter.key},
                   {"start", parameter.start},
                   {"value", parameter.value},
                   {"range", {parameter.range.low, parameter.range.high}},
                   {"at_bound", parameter.at_bound()}};
  if (parameter.uncertainty) {
    object["uncertainty"] = *parameter.uncertainty;
    object["scenarios_moved"] = parameter.scenarios_moved;
    object["pinned_down"] = !parameter.loose;
    object["rests_on"] = parameter.rests_on.empty() ? StudyJson() : StudyJson(parameter.rests_on);
  }
  return object;
}

StudyJson left_out_object(const LeftOutErrors& group) {
  return {{"name", group.fitted.label},
          {"fitted", statistics_object(group.fitted)},
          {"left_out", statistics_object(group.left_out)},
          {"values", group.values}};
}

StudyJson calibration_object(const Calibration& calibration) {
  const EnumArray<FitEnd, const char*, 3> ends{{"converged", "iterations", "budget"}};
  return {{"version", kStudyVersion},
          {"architecture", calibration.chip.architecture},
          {"base", calibration.chip.base},
          {"end", ends[calibration.end]},
          {"iterations", calibration.iterations},
          {"simulations", calibration.simulations},
          {"parameters", json_array(calibration.parameters, fitted_parameter_object)},
          {"groups", json_array(calibration.groups, left_out_object)},
          {"all_groups", calibration.groups.empty() ? StudyJson() : left_out_object(calibration.all_groups)},
          {"before", validation_object(calibration.before)},
          {"after", validation_object(calibration.after)},
          {"left_out", calibration.groups.empty() ? StudyJson() : validation_object(calibration.left_out)}};
}

// A number, a boolean or a list as such, and any other YAML as its text.
StudyJson swept_value(const std::string& text) {
  constexpr std::size_t kLongestParsed = 256;  // Deep nesting would overflow the stack.
  const StudyJson value = StudyJson::parse(text.size() <= kLongestParsed ? text : "", nullptr, false);
  return value.is_discarded() ? StudyJson(text) : value;
}

StudyJson sweep_row_object(const std::vector<SweepAxis>& axes, const SweepRow& row) {
  StudyJson object{
      {"version", kStudyVersion}, {"point", row.point}, {"name", row.name}, {"values", StudyJson::object()}};
  for (std::size_t a = 0; a < axes.size(); ++a) object["values"][axes[a].key] = swept_value(row.values[a]);
  if (const std::optional<Summary>& summary = row.run.summary) {
    for (const Figure& figure : summary->figures) {
      object["summary"][std::string(figure.key)] =
          figure.whole ? StudyJson(std::llround(figure.value)) : StudyJson(figure.value);
    }
    object["summary"]["bound"] = summary->bound;
    object["expected_error_pct"] = expected_error_value(row.run.expected_error);
  } else {
    object["error"] = row.run.reason;
  }
  object["warnings"] = row.run.warnings;
  return object;
}

StudyJson toggle_trial_object(const ToggleTrial& trial) {
  return {{"change", trial.meaning}, {"set", trial.settings},   {"task_duration_us", trial.duration.count},
          {"gain", trial.gain},      {"tie", trial.is_a_tie()}, {"bound", trial.bound}};
}

StudyJson inapplicable_object(const InapplicableToggle& toggle) {
  return {{"set", toggle.settings}, {"reason", toggle.reason}};
}

StudyJson advice_object(const Advice& advice) {
  return {{"peak_time_us", advice.floor.count},
          {"peak_limit", advice.floor_limit},
          {"model_ratio_error", advice.ratio_error},
          {"trials", json_array(advice.trials, toggle_trial_object)},
          {"refused", json_array(advice.inapplicable, inapplicable_object)}};
}

}  // namespace

std::string validation_json(const Validation& validation) { return study_file(validation_object(validation)); }

std::string calibrations_json(std::span<const Calibration> calibrations) {
  return study_file(json_array(calibrations, calibration_object));
}

void write_sweep_json(std::ostream& out, const Sweep& sweep) {
  out << '[';
  for (const SweepRow& row : sweep.rows) {
    out << (&row == sweep.rows.data() ? "\n" : ",\n") << study_text(sweep_row_object(sweep.axes, row), -1);
  }
  out << "\n]\n";
}

std::string with_advice_json(const std::string& results, std::span<const Advice> advice) {
  StudyJson json = StudyJson::parse(results);
  for (std::size_t i = 0; i < advice.size(); ++i)
    (json.is_array() ? json[i] : json)["advice"] = advice_object(advice[i]);
  return study_file(json);
}

}  // namespace cubesim
