#include "sim/studies/tuning/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "cli/outputs.h"
#include "cli/study_options.h"
#include "models/input/text.h"
#include "models/scenario/steps/steps.h"
#include "models/scenario/writer.h"
#include "plots/html/study_reports.h"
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

// Adds the files that it reads to `files`.
std::vector<Scenario> users_candidates(const Arguments& arguments, const ScenarioDocument& document,
                                       std::vector<std::string>& files) {
  std::vector<Scenario> candidates;
  for (const std::string& settings : arguments.values("try")) candidates.push_back(tried_candidate(document, settings));
  for (const std::string& path : arguments.values("candidates")) {
    files.push_back(path);
    for (const ScenarioDocument& candidate : read_documents(path)) {
      std::ranges::move(candidate.chip_files(), std::back_inserter(files));
      candidates.push_back(candidate.scenario());
    }
  }
  return candidates;
}

std::vector<TuningVariant> varied_scenarios(const Arguments& arguments, const ScenarioDocument& document,
                                            std::vector<std::string>& files) {
  constexpr std::size_t kMostVariants = 10'000;  // Each holds a whole scenario.
  if (!arguments.has(kVaryOption.name)) return {};
  const SweepPoints points({document}, parse_axes(arguments.values(kVaryOption.name)));
  if (points.rows() > kMostVariants) {
    refuse_option(kVaryOption.name,
                  fmt::format("{} combinations are more than the {} of one search", points.rows(), kMostVariants),
                  "Give fewer values, or use sweep");
  }
  files = with_varied_files(files, points.axes());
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

Tuning tune_with_progress(const Arguments& arguments, const Scenario& scenario, TuneOptions options) {
  using Clock = std::chrono::steady_clock;

  if (const auto trials = arguments.integer("trials", 1, 1'000'000)) options.trials = static_cast<std::size_t>(*trials);
  if (const auto top = arguments.integer("top", 1, 1000)) options.top = static_cast<std::size_t>(*top);
  const std::chrono::duration<double> budget(arguments.number("budget", 0, 1e7).value_or(kUsualBudgetSeconds));
  const Clock::time_point start = Clock::now();

  ProgressBar bar("Tuning");
  options.pool = pool_options(arguments, bar);
  options.pool.deadline = start + std::chrono::duration_cast<Clock::duration>(budget);
  options.pool.progress = [&](std::size_t done, std::size_t total) {
    const double time_spent = budget.count() > 0 ? (Clock::now() - start) / budget : 1;
    bar.update(std::clamp(time_spent, static_cast<double>(done) / static_cast<double>(total), 1.0),
               std::to_string(done) + " simulated");
  };
  return tune(scenario, options);
}

// A list is tuned one step at a time.
ScenarioDocument document_to_tune(const ScenarioDocument& document) {
  const Scenario scenario = document.scenario();
  if (steps_of(*scenario.workload) == nullptr) return document;
  std::vector<StepResult> steps = simulate(scenario).list.value().steps;
  std::erase_if(steps, [](const StepResult& step) { return !step.is_simulated; });
  if (steps.empty()) scenario.source.refuse("steps", "no step is simulated", "Give one a workload");
  const StepResult& chosen = *std::ranges::max_element(steps, {}, &StepResult::to_win);
  print_note(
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

void tune_file(const Arguments& arguments) {
  Inputs inputs = read_inputs(arguments);
  const ScenarioDocument document = document_to_tune(inputs.only_document());
  const Scenario scenario = document.scenario();
  TuneOptions options{.candidates = users_candidates(arguments, document, inputs.files),
                      .variants = varied_scenarios(arguments, document, inputs.files)};
  Outputs outputs(inputs.files);
  std::ostream* out = outputs.open(arguments, "out");
  std::ostream* json = outputs.open(arguments, kJsonOption.name);
  std::ostream* html = outputs.open(arguments, kHtmlOption.name);

  const Tuning tuning = tune_with_progress(arguments, scenario, std::move(options));
  const Result& winner = tuning.best.front().result;
  const std::vector<std::string>& about_given = tuning.baseline.result.warnings;
  for (const std::string& warning : about_given) print_warning(warning);
  for (const std::string& warning : winner.warnings) {
    if (std::ranges::count(about_given, warning) == 0) print_warning("the winner: " + warning);
  }
  for (const std::string& warning : tuning.warnings) print_warning(warning);
  outputs.terminal() << tuning_text(tuning) << (scenario.context ? whole_list_text(scenario, winner.scenario) : "");
  if (out != nullptr) *out << to_yaml(winner.scenario);
  if (json != nullptr) {
    std::vector<Result> results;
    std::ranges::transform(tuning.best, std::back_inserter(results), &TunedKernel::result);
    *json << results_json(results);
  }
  if (html != nullptr) *html << tuning_report(tuning);
  outputs.commit();
}

}  // namespace

Command tune_command() {
  return {.name = "tune",
          .summary = "Search what a scenario leaves open for the fastest kernel",
          .operands = "FILE",
          .options = {kVaryOption,
                      kSetOption,
                      kOnlyOption,
                      kStepOption,
                      kJobsOption,
                      {"trials", "N", "Simulate at most this many candidates; 500 by default"},
                      {"budget", "SECONDS", "End after this long with the best so far; 60 by default"},
                      {"try", "KEY=VALUE;...", "A candidate of your own: the scenario with these keys changed", true},
                      {"candidates", "FILE", "Candidates of your own: scenarios of the same task", true},
                      {"top", "N", "Show this many of the best kernels that differ; 5 by default"},
                      {"out", "PATH", "Save the winner as a scenario"},
                      kJsonOption,
                      kHtmlOption},
          .examples = {"cubesim tune scenarios/minimal.yaml --trials 40 --out best.yaml",
                       "cubesim tune scenarios/kernels/step5.yaml --vary constants.TM=64,128"},
          .run = tune_file};
}

}  // namespace cubesim
