#include "api/commands/tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "models/input/text.h"
#include "models/scenario/steps/steps.h"
#include "plots/json/result_json.h"
#include "plots/terminal/tuning_text.h"
#include "plots/units_text.h"
#include "sim/simulate.h"
#include "sim/studies/sweep/axis.h"
#include "sim/studies/sweep/sweep.h"

namespace cubesim {
namespace {

constexpr double kUsualBudgetSeconds = 60;

Scenario tried_candidate(ScenarioDocument document, const std::string& settings) {
  std::istringstream list(settings);
  for (std::string setting; std::getline(list, setting, ';');) {
    setting.erase(0, setting.find_first_not_of(' '));
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      refuse_option("try", in_quotes(setting) + " is not KEY=VALUE",
                    "Write, for example, --try 'tiling.base=[128,128,128]; schedule.template=basic'");
    }
    document = document.with(setting.substr(0, equals), setting.substr(equals + 1), "--try");
  }
  return document.scenario();
}

std::vector<TuningVariant> varied_scenarios(const ScenarioDocument& document, const std::vector<SweepAxis>& axes) {
  constexpr std::size_t kMostVariants = 10'000;  // Each holds a whole scenario.
  if (axes.empty()) return {};
  const SweepPoints points({document}, axes);
  if (points.rows() > kMostVariants) {
    refuse_option("vary",
                  fmt::format("{} combinations are more than the {} of one search", points.rows(), kMostVariants),
                  "Give fewer values, or use sweep");
  }
  std::vector<TuningVariant> variants(points.rows());
  for (std::size_t point = 0; point < variants.size(); ++point) {
    const std::vector<std::string> values = points.blank_row(point).values;
    for (std::size_t axis = 0; axis < values.size(); ++axis)
      variants[point].settings += fmt::format("{}{}={}", axis > 0 ? ", " : "", points.axes()[axis].key, values[axis]);
    try {
      variants[point].scenario = points.scenario(point);
    } catch (const InputError&) {  // The search counts it among those that break a rule.
    }
  }
  return variants;
}

// A list is tuned one step at a time.
ScenarioDocument document_to_tune(const ScenarioDocument& document, const Remarks& remarks) {
  const Scenario scenario = document.scenario();
  if (steps_of(*scenario.workload) == nullptr) return document;
  std::vector<StepResult> steps = simulate(scenario).list.value().steps;
  std::erase_if(steps, [](const StepResult& step) { return !step.is_simulated; });
  if (steps.empty()) scenario.source.refuse("steps", "no step is simulated", "Give one a workload");
  const StepResult& chosen = *std::ranges::max_element(steps, {}, &StepResult::to_win);
  remarks.note(
      fmt::format("Tuning the step {}, which has the most to win. --step NAME picks another.", in_quotes(chosen.name)));
  return document.with_only_step(chosen.name);
}

// Later steps find L2 as the winner leaves it, so its gain need not be the list's.
std::string whole_list_text(const Scenario& given, const Scenario& winner) {
  const Microseconds before = simulate(whole_list(given)).duration();
  const Microseconds after = simulate(whole_list(winner)).duration();
  return fmt::format("\nWith the winner in its place, the whole list takes {} instead of {}: a gain of {}.\n",
                     to_text(after), to_text(before), change_text(1 - ratio(after, before)));
}

}  // namespace

TuningTask tuning_task(const ScenarioDocument& given, const std::vector<ScenarioDocument>& candidates,
                       const Options& options, const Remarks& remarks) {
  const ScenarioDocument document = document_to_tune(given, remarks);
  TuningTask task{.scenario = document.scenario(), .axes = parse_axes(options.values("vary"))};
  TuneOptions& search = task.options;
  for (const std::string& settings : options.values("try"))
    search.candidates.push_back(tried_candidate(document, settings));
  for (const ScenarioDocument& candidate : candidates) search.candidates.push_back(candidate.scenario());
  search.variants = varied_scenarios(document, task.axes);
  if (const auto trials = options.integer("trials", 1, 1'000'000)) search.trials = static_cast<std::size_t>(*trials);
  if (const auto top = options.integer("top", 1, 1000)) search.top = static_cast<std::size_t>(*top);
  search.pool.workers = worker_count(options);
  task.budget = std::chrono::duration<double>(options.number("budget", 0, 1e7).value_or(kUsualBudgetSeconds));
  return task;
}

Tuning run_tuning(const TuningTask& task, const std::function<void(double share, std::size_t simulated)>& progress) {
  using Clock = std::chrono::steady_clock;
  TuneOptions options = task.options;
  const Clock::time_point start = Clock::now();
  options.pool.deadline = start + std::chrono::duration_cast<Clock::duration>(task.budget);
  options.pool.progress = [&](std::size_t done, std::size_t total) {
    const double time_spent = task.budget.count() > 0 ? (Clock::now() - start) / task.budget : 1;
    if (progress) progress(std::clamp(time_spent, static_cast<double>(done) / static_cast<double>(total), 1.0), done);
  };
  return tune(task.scenario, options);
}

std::vector<std::string> tuning_warnings(const Tuning& tuning) {
  const std::vector<std::string>& about_given = tuning.baseline.result.warnings;
  std::vector<std::string> warnings = about_given;
  for (const std::string& warning : tuning.best.front().result.warnings) {
    if (std::ranges::count(about_given, warning) == 0) warnings.push_back("the winner: " + warning);
  }
  warnings.insert(warnings.end(), tuning.warnings.begin(), tuning.warnings.end());
  return warnings;
}

std::string tuning_outcome_text(const TuningTask& task, const Tuning& tuning) {
  return tuning_text(tuning) +
         (task.scenario.context ? whole_list_text(task.scenario, tuning.best.front().result.scenario) : "");
}

std::string tuning_json(const Tuning& tuning) {
  std::vector<Result> results;
  std::ranges::transform(tuning.best, std::back_inserter(results), &TunedKernel::result);
  return results_json(results);
}

}  // namespace cubesim
