// The optimiser on made-up models, whose best parameters are known.
#include "sim/studies/calibration/descent.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "sim/studies/calibration/diagnosis.h"
#include "sim/studies/calibration/folds.h"
#include "tests/support/outlines.h"

namespace cubesim {
namespace {

// A scenario's time from the parameters' values.
using ToyTime = std::function<double(const std::vector<double>&)>;

struct ToyScenario {
  ToyTime time;
  double measured = 0;
  std::string group;
};

struct ToyFit {
  std::vector<double> values;
  FitEnd end = FitEnd::kConverged;
  Calibration report;
  std::size_t simulations = 0;
  double mean_error = 0;
  std::vector<double> shared_fold;  // The times of the group `out`, from a fit without it.
  std::vector<double> separate_fold;
};

std::vector<double> toy_values(const ParameterSpace& space, const FitPoint& point) {
  std::vector<double> values;
  for (std::size_t p = 0; p < space.size(); ++p) values.push_back(space[p].value_at(point[p]));
  return values;
}

// From the middle of every range.
ToyFit fit_toy(const ParameterSpace& space, const std::vector<ToyScenario>& toys, int iterations = 10,
               std::size_t affordable = 100'000) {
  ToyFit fit;
  std::vector<Scenario> scenarios;
  scenarios.reserve(toys.size());
  for (const ToyScenario& toy : toys) {
    scenarios.push_back(measured_scenario(
        fmt::format("toy{}", scenarios.size()),
        {.figures = {{"task_duration_us", toy.measured}}, .confidence = Confidence::kHigh, .group = toy.group}));
  }
  const Evaluator evaluate = [&](const std::vector<FitTrial>& trials) {
    if ((fit.simulations += trials.size()) > affordable) throw FitOutOfTime();
    std::vector<RunOutline> runs;
    for (const FitTrial& trial : trials) {
      const double time = toys[trial.scenario].time(toy_values(space, trial.point));
      runs.push_back(time > 0 ? outline_with({{"task_duration_us", time}}) : RunOutline{});
    }
    return runs;
  };
  const FitPoint middle(space.size(), 0.5);
  const Objective objective = make_objective(scenarios, middle);
  FitState state = fit_state_at(objective, middle, evaluate(full_pass(toys.size(), middle))).value();
  fit.end = descend(objective, space, evaluate, iterations, state, [] {});
  fit.values = toy_values(space, state.point);
  for (std::size_t p = 0; p < space.size(); ++p) {
    fit.report.parameters.push_back({.key = space[p].key, .range = space[p].range, .value = fit.values[p]});
  }
  diagnose_fit(objective, state, fit.report);
  fit.mean_error = objective.mean_judged_error(state.errors);

  const auto out = std::ranges::find(objective.groups, "out");
  if (out == objective.groups.end()) return fit;
  const auto fold_times = [&](const FoldPlan& plan) {
    const auto group = static_cast<std::size_t>(out - objective.groups.begin());
    const Fold fold = fit_without(group, objective, space, evaluate, plan).value();
    std::vector<double> times;
    for (const RunOutline& run : fold.runs) times.push_back(run.summary.value()["task_duration_us"]);
    return times;
  };
  fit.shared_fold = fold_times({LinearModel{state.point, state.errors, state.sensitivities.value().jacobian}, 4});
  fit.separate_fold = fold_times({.most_iterations = iterations});
  return fit;
}

ToyTime toy_parameter(std::size_t index) {
  return [index](const std::vector<double>& values) { return values[index]; };
}

TEST(Descent, FindsALatencyAndARateFromTheTimesOfThreeSizes) {
  std::vector<ToyScenario> toys;
  for (const double bytes : {100.0, 10'000.0, 1'000'000.0}) {
    toys.push_back({[bytes](const auto& values) { return values[0] + bytes / values[1]; }, 220 + bytes / 150});
  }
  const ToyFit fit = fit_toy({{"latency", {100, 900}}, {"rate", {20, 200}}}, toys);
  EXPECT_EQ(fit.end, FitEnd::kConverged);
  EXPECT_NEAR(fit.values[0], 220, 2);
  EXPECT_NEAR(fit.values[1], 150, 1.5);
}

TEST(Descent, StopsAtABoundAndKeepsWholeParametersWhole) {
  const ToyFit fit =
      fit_toy({{"rate", {1, 2}}, {"depth", {2, 10}, true}}, {{toy_parameter(0), 3}, {toy_parameter(1), 3.1}});
  EXPECT_THAT(fit.values, testing::ElementsAre(2, 3));
  EXPECT_TRUE(fit.report.parameters[0].at_bound());
  EXPECT_FALSE(fit.report.parameters[1].at_bound());
}

TEST(Descent, OneWildMeasurementDoesNotDragTheRest) {
  std::vector<ToyScenario> toys(4, {toy_parameter(0), 100});
  toys.push_back({toy_parameter(0), 300});
  EXPECT_NEAR(fit_toy({{"time", {50, 350}}}, toys).values[0], 100, 2);  // Least squares would give 125.
}

TEST(Descent, NeverEndsWhereAScenarioCannotRun) {
  const ToyTime refuses_below_130 = [](const auto& values) { return values[0] < 130 ? 0 : values[0]; };
  EXPECT_THAT(fit_toy({{"time", {50, 350}}}, {{refuses_below_130, 100}}).values[0],
              testing::AllOf(testing::Ge(130), testing::Lt(160)));
}

TEST(Descent, KeepsTheBestSoFarWhenTheTimeRunsOut) {
  const ToyFit fit = fit_toy({{"time", {50, 350}}}, {{toy_parameter(0), 150}}, 10, 3);
  EXPECT_EQ(fit.end, FitEnd::kTime);
  EXPECT_NEAR(fit.values[0], 150, 15);
}

TEST(Descent, AFamilyOfIdleParametersCostsOneSimulation) {
  ParameterSpace space{{"time", {50, 350}}};
  for (const char* key : {"idle_a", "idle_b", "idle_c", "idle_d", "idle_e"}) space.push_back({key, {0, 1}});
  EXPECT_EQ(fit_toy(space, {{toy_parameter(0), 100}}, 0).simulations, 3);  // The start, `time`, and the family.
}

TEST(Descent, AParameterThatWasIdleIsFoundOnceItMatters) {
  const ToyTime slower_pipe = [](const auto& values) { return std::max(values[0], values[1]); };
  const ToyFit fit = fit_toy({{"load", {10, 190}}, {"compute", {20, 100}}, {"idle", {0, 1}}, {"spare", {0, 1}}},
                             {{toy_parameter(0), 20}, {toy_parameter(0), 20}, {slower_pipe, 40}});
  EXPECT_NEAR(fit.values[0], 20, 0.5);
  EXPECT_NEAR(fit.values[1], 40, 1);
}

// Like the simulator: each time is the slower of two pipes, plus a start-up, and jumps by half a percent.
TEST(Descent, FitsThirtyNoisyPiecewiseParametersInFewPasses) {
  constexpr std::size_t kParameters = 30;
  constexpr std::size_t kScenarios = 45;
  for (unsigned seed = 1; seed <= 2; ++seed) {
    std::mt19937 random(seed);
    ParameterSpace space;
    std::vector<double> truth;
    for (std::size_t p = 0; p < kParameters; ++p) {
      space.push_back({fmt::format("family{}_{}", p / 5, p), {50, 150}});
      truth.push_back(60 + static_cast<double>(random() % 80));
    }
    std::vector<ToyScenario> toys;
    for (std::size_t s = 0; s < kScenarios; ++s) {
      std::array<std::size_t, 5> used{};
      for (std::size_t& p : used) p = random() % kParameters;
      const ToyTime time = [used](const std::vector<double>& values) {
        const double smooth = std::max(values[used[0]] + values[used[1]], 1.5 * values[used[2]] + values[used[3]] / 2);
        return (smooth + values[used[4]] / 3) * (1 + 0.005 * std::sin(1e3 * (smooth + values[used[3]])));
      };
      toys.push_back({time, time(truth)});
    }
    const ToyFit fit = fit_toy(space, toys, 6);
    EXPECT_LT(fit.mean_error, 0.02) << seed;
    EXPECT_LT(fit.simulations, 150 * kScenarios) << seed;
  }
}

TEST(Diagnosis, NamesTheParametersThatTheDataCannotPinDown) {
  const ToyTime sum = [](const auto& values) { return values[1] + values[2]; };
  const ToyFit fit = fit_toy({{"alone", {50, 150}}, {"part", {50, 150}}, {"rest", {50, 150}}, {"unused", {50, 150}}},
                             {{toy_parameter(0), 100}, {sum, 200}});
  std::vector<bool> loose;
  for (const FittedParameter& parameter : fit.report.parameters) loose.push_back(parameter.loose);
  EXPECT_THAT(loose, testing::ElementsAre(false, true, true, true));
  EXPECT_NEAR(fit.report.parameters[0].uncertainty.value(), 2, 0.15);  // One measurement, good to 2%.
  EXPECT_EQ(fit.report.parameters[1].scenarios_moved, 1);
  EXPECT_EQ(fit.report.parameters[3].scenarios_moved, 0);
}

TEST(Diagnosis, NamesTheOneScenarioThatAParameterRestsOn) {
  const ToyTime sum = [](const auto& values) { return values[0] + values[1]; };
  const ToyFit fit = fit_toy({{"shared", {50, 150}}, {"own", {50, 150}}, {"unused", {50, 150}}},
                             {{toy_parameter(0), 100, "g"}, {toy_parameter(0), 102, "g"}, {sum, 180, "g"}});
  std::vector<std::string> evidence;
  for (const FittedParameter& parameter : fit.report.parameters) evidence.push_back(parameter.rests_on);
  EXPECT_THAT(evidence, testing::ElementsAre("", "toy2", ""));
}

TEST(Folds, PredictAGroupFromTheOthersWhateverItMeasured) {
  for (const double measured : {85.0, 118.0}) {
    const ToyFit fit = fit_toy(
        {{"shared", {50, 150}}, {"own", {80, 120}}},
        {{toy_parameter(0), measured, "out"}, {toy_parameter(0), 106, "in"}, {toy_parameter(1), measured, "out"}});
    EXPECT_NEAR(fit.values[1], measured, 10);
    // Nothing else knows `own`, so it goes back to the middle.
    const auto from_the_others = testing::ElementsAre(testing::DoubleNear(106, 0.3), testing::DoubleNear(100, 0.1));
    EXPECT_THAT(fit.shared_fold, from_the_others) << measured;
    EXPECT_THAT(fit.separate_fold, from_the_others) << measured;
  }
}

TEST(Folds, SimulateALimitThatNoSlopeOfTheWholeFitShows) {
  const ToyTime slower_pipe = [](const auto& values) { return std::max(values[0], 3 * values[0] - 220); };
  const ToyFit fit = fit_toy({{"load", {50, 150}}},
                             {{slower_pipe, 70, "out"}, {slower_pipe, 70, "out"}, {toy_parameter(0), 130, "in"}});
  EXPECT_LT(fit.values[0], 80);
  EXPECT_THAT(fit.shared_fold, testing::Each(testing::DoubleNear(3 * 130 - 220, 3)));
}

TEST(Folds, OfTheOnlyGroupPredictFromThePrior) {
  const ToyFit fit = fit_toy({{"time", {50, 150}}}, {{toy_parameter(0), 70, "out"}});
  EXPECT_THAT(fit.shared_fold, testing::ElementsAre(100));
  EXPECT_THAT(fit.separate_fold, testing::ElementsAre(100));
}

}  // namespace
}  // namespace cubesim
