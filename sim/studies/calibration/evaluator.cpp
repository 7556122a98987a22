#include "sim/studies/calibration/evaluator.h"

#include "sim/studies/batch.h"

namespace cubesim {

std::vector<FitTrial> full_pass(std::size_t scenarios, const FitPoint& point) {
  std::vector<FitTrial> trials;
  for (std::size_t scenario = 0; scenario < scenarios; ++scenario) trials.push_back({scenario, point});
  return trials;
}

Evaluator evaluator_of_only(const Evaluator& evaluate, std::vector<std::size_t> kept) {
  return [&evaluate, scenarios = std::move(kept)](std::vector<FitTrial> trials) {
    for (FitTrial& trial : trials) trial.scenario = scenarios[trial.scenario];
    return evaluate(trials);
  };
}

Evaluator simulating_evaluator(std::span<const Scenario> scenarios, const ParameterSpace& space, PoolOptions options) {
  return [scenarios, &space, pool = std::move(options),
          seconds = std::vector<double>(scenarios.size())](const std::vector<FitTrial>& trials) mutable {
    pool.costs.clear();
    for (const FitTrial& trial : trials) pool.costs.push_back(seconds[trial.scenario]);
    const Job job = [&](std::size_t index) {
      Scenario scenario = scenarios[trials[index].scenario];
      scenario.chip = chip_at(space, trials[index].point, scenario.chip);
      if (const auto clash = find_contradiction(scenario.chip)) {
        throw InputError({}, clash->key, clash->problem, clash->remedy);
      }
      return simulate_encoded(scenario);
    };
    const std::vector<JobOutcome> outcomes = run_jobs(trials.size(), job, pool);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (outcomes[i].status == JobOutcome::Status::kNotRun) throw FitOutOfTime();
      seconds[trials[i].scenario] = outcomes[i].took.count();
    }
    return outlines_of(outcomes);
  };
}

}  // namespace cubesim
