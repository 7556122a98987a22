#include "sim/studies/validate.h"

#include <cmath>
#include <map>

#include "sim/studies/batch.h"

namespace cubesim {
namespace {

constexpr std::array<const char*, 3> kJudgedKeys{"task_duration_us", "aic_time_max_us", "aic_time_mean_us"};
constexpr double kShortestMeasuredUs = 0.001;

ScenarioCheck check_scenario(const Scenario& scenario, const Summary& summary) {
  const std::string key = judged_key(scenario);
  const Measured& measured = *scenario.measured;
  ScenarioCheck check{.name = scenario.name,
                      .chip = scenario.chip.name,
                      .group = measured.group,
                      .confidence = measured.confidence,
                      .source = measured.source,
                      .bound = summary.bound,
                      .judged = {key, measured.figures.at(key), summary[key]}};
  for (const Figure& figure : summary.figures) {
    const auto found = measured.figures.find(std::string(figure.key));
    if (found != measured.figures.end() && found->first != key) {
      check.others.push_back({found->first, found->second, figure.value});
    }
  }
  return check;
}

std::vector<ErrorStatistics> statistics_by_label(const std::map<std::string, std::vector<double>>& errors) {
  std::vector<ErrorStatistics> rows;
  rows.reserve(errors.size());
  for (const auto& [label, values] : errors) rows.push_back(error_statistics(label, values));
  return rows;
}

std::vector<ErrorStatistics> statistics_by_confidence(const std::vector<ScenarioCheck>& checks) {
  std::map<Confidence, std::vector<double>> errors;
  for (const ScenarioCheck& check : checks) errors[check.confidence].push_back(check.judged.error());
  std::vector<ErrorStatistics> rows;
  rows.reserve(errors.size());
  for (const auto& [confidence, values] : errors) {
    rows.push_back(error_statistics(confidence_text(confidence), values));
  }
  return rows;
}

void add_chip_and_figure_statistics(Validation& validation) {
  const auto is_low = [](const ScenarioCheck& check) { return check.confidence == Confidence::kLow; };
  const bool all_low = std::ranges::all_of(validation.scenarios, is_low);
  std::map<std::string, std::vector<double>> by_chip;
  std::map<std::string, std::vector<double>> by_figure;
  for (const ScenarioCheck& check : validation.scenarios) {
    if (is_low(check) && !all_low) continue;
    by_chip[check.chip].push_back(check.judged.error());
    for (const FigureCheck& figure : check.others) {
      if (figure.is_time() && figure.measured > 0) by_figure[figure.key].push_back(figure.error());
    }
  }
  validation.by_chip = statistics_by_label(by_chip);
  validation.by_figure = statistics_by_label(by_figure);
}

PairCheck check_pair(const ScenarioCheck& one, const ScenarioCheck& other) {
  const bool in_order = one.judged.measured >= other.judged.measured;
  const ScenarioCheck& slower = in_order ? one : other;
  const ScenarioCheck& faster = in_order ? other : one;
  return {slower.name, faster.name, slower.judged.measured / faster.judged.measured,
          slower.judged.predicted / faster.judged.predicted};
}

void add_group_checks(Validation& validation) {
  std::map<std::string, std::vector<const ScenarioCheck*>> groups;
  for (const ScenarioCheck& check : validation.scenarios) {
    if (!check.group.empty()) groups[check.group].push_back(&check);
  }
  std::vector<double> all_ratio_errors;
  for (const auto& [name, members] : groups) {
    if (members.size() < 2) continue;
    GroupCheck& group = validation.groups.emplace_back(GroupCheck{.name = name});
    std::vector<double> time_errors;
    std::vector<double> ratio_errors;
    for (std::size_t i = 0; i < members.size(); ++i) {
      time_errors.push_back(members[i]->judged.error());
      for (std::size_t j = i + 1; j < members.size(); ++j) {
        ratio_errors.push_back(group.pairs.emplace_back(check_pair(*members[i], *members[j])).error());
      }
    }
    group.times = error_statistics(name, time_errors);
    group.ratios = error_statistics(name, ratio_errors);
    all_ratio_errors.insert(all_ratio_errors.end(), ratio_errors.begin(), ratio_errors.end());
  }
  validation.ratios = error_statistics("ratios", all_ratio_errors);
}

}  // namespace

std::string judged_key(const Scenario& scenario) {
  for (const char* key : kJudgedKeys) {
    if (!scenario.measured || !scenario.measured->figures.contains(key)) continue;
    if (scenario.measured->figures.at(key) >= kShortestMeasuredUs) return key;
    scenario.source.refuse(std::string("measured.") + key, "no kernel takes less than a nanosecond",
                           "Give the time in microseconds");
  }
  scenario.source.refuse("measured", "there is no time to judge this scenario by",
                         "Give task_duration_us, aic_time_max_us or aic_time_mean_us");
}

ErrorStatistics error_statistics(std::string label, std::span<const double> errors) {
  ErrorStatistics statistics{.label = std::move(label), .count = errors.size()};
  if (errors.empty()) return statistics;
  std::vector<double> sizes;
  for (const double error : errors) {
    sizes.push_back(std::abs(error));
    statistics.mean += std::abs(error) / static_cast<double>(errors.size());
    statistics.bias += error / static_cast<double>(errors.size());
  }
  std::ranges::sort(sizes);
  statistics.median = (sizes[(sizes.size() - 1) / 2] + sizes[sizes.size() / 2]) / 2;
  statistics.worst = sizes.back();
  return statistics;
}

Validation assess(std::span<const Scenario> scenarios, std::span<const RunOutline> runs) {
  Validation validation;
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    const std::optional<Summary>& summary = runs[i].summary;
    const std::string key = judged_key(scenarios[i]);
    if (!summary) {
      validation.failed.push_back({scenarios[i].name, runs[i].reason});
    } else if ((*summary)[key] <= 0) {
      validation.failed.push_back({scenarios[i].name, "It is judged by " + key + ", but uses no AIC."});
    } else {
      ScenarioCheck& check = validation.scenarios.emplace_back(check_scenario(scenarios[i], *summary));
      check.expected_error = runs[i].expected_error;
      check.index = i;
    }
  }
  validation.by_confidence = statistics_by_confidence(validation.scenarios);
  add_chip_and_figure_statistics(validation);
  add_group_checks(validation);
  return validation;
}

Validation validate(std::span<const Scenario> scenarios, const PoolOptions& options) {
  for (const Scenario& scenario : scenarios) judged_key(scenario);  // So that a refusal costs no waiting.
  return assess(scenarios, simulate_all(scenarios, options));
}

}  // namespace cubesim
