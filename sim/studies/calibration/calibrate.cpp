#include "sim/studies/calibration/calibrate.h"

#include <algorithm>
#include <map>

#include "sim/studies/calibration/descent.h"
#include "sim/studies/calibration/diagnosis.h"
#include "sim/studies/calibration/folds.h"
#include "sim/studies/validate.h"

namespace cubesim {
namespace {

Platform commonest_chip(const std::vector<Scenario>& scenarios) {
  std::map<std::string, int> counts;
  for (const Scenario& scenario : scenarios) ++counts[scenario.chip.name];
  return std::ranges::max_element(scenarios, {}, [&](const Scenario& one) { return counts[one.chip.name]; })->chip;
}

struct FirstPass {
  Validation validation;
  std::vector<Scenario> scenarios;  // Those that ran.
  std::vector<RunOutline> runs;
  std::vector<std::size_t> places;  // Of those, in the set.
};

FirstPass run_first_pass(const FitSet& set, const ParameterSpace& space, const FitPoint& start, PoolOptions pool) {
  pool.deadline.reset();
  const std::vector<RunOutline> runs =
      simulating_evaluator(set.scenarios, space, pool)(full_pass(set.scenarios.size(), start));
  FirstPass pass{assess(set.scenarios, runs)};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!assess({&set.scenarios[i], 1}, {&runs[i], 1}).failed.empty()) continue;
    pass.scenarios.push_back(set.scenarios[i]);
    pass.runs.push_back(runs[i]);
    pass.places.push_back(i);
  }
  if (pass.scenarios.empty()) {
    throw InputError(set.scenarios.front().source.document, "", "no scenario could run",
                     "`cubesim validate` gives the reasons");
  }
  return pass;
}

LeftOutErrors errors_with_and_without(const std::string& label, std::span<const ScenarioCheck> left_out,
                                      const Validation& fitted) {
  std::vector<double> with;
  std::vector<double> without;
  for (const ScenarioCheck& check : left_out) {
    with.push_back(fitted.scenarios[check.index].judged.error());
    without.push_back(check.judged.error());
  }
  return {error_statistics(label, with), error_statistics(label, without)};
}

void add_folds(const std::vector<Scenario>& scenarios, const Objective& objective, const ParameterSpace& space,
               const std::function<std::optional<Fold>(std::size_t)>& fold_of, const FitOptions& options,
               Calibration& calibration) {
  std::vector<RunOutline> runs(scenarios.size(), {.reason = "There is no fit without its group."});
  try {
    for (std::size_t group = 0; group < objective.groups.size(); ++group) {
      const std::optional<Fold> fold = fold_of(group);
      if (!fold) continue;
      for (std::size_t i = 0; i < fold->left_out.size(); ++i) runs[fold->left_out[i]] = fold->runs[i];
      calibration.left_out = assess(scenarios, runs);
      std::vector<ScenarioCheck> own = calibration.left_out.scenarios;
      std::erase_if(own, [&](const ScenarioCheck& check) { return objective.scenarios[check.index].group != group; });
      LeftOutErrors& errors =
          calibration.groups.emplace_back(errors_with_and_without(objective.groups[group], own, calibration.after));
      for (std::size_t p = 0; p < space.size(); ++p) errors.values.push_back(space[p].value_at(fold->point[p]));
      if (options.left_out) options.left_out(errors);
    }
  } catch (const FitOutOfTime&) {  // NOLINT(bugprone-empty-catch): the folds that finished stand.
  }
  calibration.groups_missed = objective.groups.size() - calibration.groups.size();
  calibration.all_groups = errors_with_and_without("all", calibration.left_out.scenarios, calibration.after);
}

}  // namespace

std::vector<FitSet> fit_sets(std::span<const Scenario> scenarios) {
  std::map<std::string, std::vector<Scenario>> by_architecture;
  for (const Scenario& scenario : scenarios) {
    judged_key(scenario);
    if (scenario.measured->confidence == Confidence::kLow) continue;
    by_architecture[scenario.chip.architecture].push_back(scenario);
  }
  if (by_architecture.empty()) {
    scenarios.front().source.refuse(
        "measured.confidence", "every scenario is of low confidence, so none can be fitted",
        "Give the kernels' tilings, or accept the chosen ones with --set measured.confidence=medium");
  }
  std::vector<FitSet> sets;
  sets.reserve(by_architecture.size());
  for (const auto& [architecture, members] : by_architecture) sets.push_back({commonest_chip(members), members});
  std::ranges::stable_sort(sets, std::greater<>(), [](const FitSet& set) { return set.scenarios.size(); });
  return sets;
}

Calibration calibrate(const FitSet& set, const FitOptions& options) {
  const ParameterSpace space = free_parameters(set.chip, options.keys);
  const FitPoint prior = point_of(space, options.prior.value_or(set.chip));
  const FitPoint start = options.start ? point_of(space, *options.start) : prior;
  const FirstPass first = run_first_pass(set, space, start, options.pool);
  Calibration calibration{.before = first.validation, .simulations = set.scenarios.size()};

  const Evaluator simulate_trials = simulating_evaluator(first.scenarios, space, options.pool);
  const Evaluator evaluate = [&](const std::vector<FitTrial>& trials) {
    std::vector<RunOutline> runs = simulate_trials(trials);
    calibration.simulations += trials.size();
    return runs;
  };
  const Objective objective = make_objective(first.scenarios, prior);
  FitState state = fit_state_at(objective, start, first.runs).value();
  const auto report = [&] {
    calibration.chip = chip_at(space, state.point, set.chip);
    if (!options.improved) return;
    options.improved({calibration.chip, state.iterations, state.cost, objective.mean_judged_error(state.errors),
                      calibration.simulations});
  };
  report();
  calibration.end = descend(objective, space, evaluate, options.most_iterations, state, report);

  calibration.iterations = state.iterations;
  calibration.after = assess(first.scenarios, state.runs);
  for (std::size_t p = 0; p < space.size(); ++p) {
    const FreeParameter& free = space[p];
    calibration.parameters.push_back({free.key, free.range, free.value_at(start[p]), free.value_at(state.point[p])});
  }
  diagnose_fit(objective, state, calibration);
  if (options.folds == Folds::kNone) return calibration;

  FoldPlan plan{.most_steps = options.most_fold_steps, .most_iterations = options.most_iterations};
  if (options.folds == Folds::kShared && state.sensitivities) {
    plan.shared = {state.point, state.errors, state.sensitivities->jacobian};
  }
  const auto fold_of = [&](std::size_t group) { return fit_without(group, objective, space, evaluate, plan); };
  add_folds(first.scenarios, objective, space, fold_of, options, calibration);
  for (ScenarioCheck& check : calibration.left_out.scenarios) check.index = first.places[check.index];
  return calibration;
}

}  // namespace cubesim
