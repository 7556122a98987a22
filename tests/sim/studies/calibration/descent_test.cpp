// The optimiser on made-up models, whose best parameters are known.
#include "sim/studies/calibration/descent.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "sim/studies/calibration/diagnosis.h"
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
        "toy", {.figures = {{"task_duration_us", toy.measured}}, .confidence = Confidence::kHigh, .group = toy.group}));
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
    EXPECT_LT(fit.report.all_groups.fitted.mean, 0.02) << seed;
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

TEST(Diagnosis, AGroupLeftOutIsPredictedFromTheOthersAlone) {
  const ToyFit fit =
      fit_toy({{"shared", {50, 150}}, {"own", {80, 120}}},
              {{toy_parameter(0), 100, "a"}, {toy_parameter(0), 106, "b"}, {toy_parameter(1), 110, "c"}});
  const std::vector<LeftOutErrors>& groups = fit.report.groups;
  ASSERT_EQ(groups.size(), 3);
  EXPECT_NEAR(groups[0].fitted.bias, 0.03, 0.005);
  EXPECT_NEAR(groups[0].left_out.bias, 106.0 / 100 - 1, 0.005);
  EXPECT_NEAR(groups[1].left_out.bias, 100.0 / 106 - 1, 0.005);
  EXPECT_NEAR(groups[2].left_out.bias, 100.0 / 110 - 1, 0.01);  // Nothing else knows `own`, so it stays in the middle.
}

}  // namespace
}  // namespace cubesim
