#include "sim/studies/calibration/objective.h"

#include <gtest/gtest.h>

#include "sim/studies/calibration/descent.h"
#include "tests/support/outlines.h"

namespace cubesim {
namespace {

double cost_of_runs(const std::vector<Scenario>& scenarios, const std::vector<RunOutline>& runs) {
  return fit_state_at(make_objective(scenarios, {}), {}, runs).value().cost;
}

RunOutline run_lasting(double microseconds) { return outline_with({{"task_duration_us", microseconds}}); }

TEST(Objective, ErrorsThatSpoilAGroupsRatioCostMoreThanErrorsThatKeepIt) {
  const std::vector<Scenario> pair(2, measured_scenario("s", {.figures = {{"task_duration_us", 100}}, .group = "g"}));
  EXPECT_GT(cost_of_runs(pair, {run_lasting(104), run_lasting(100 / 1.04)}),
            3 * cost_of_runs(pair, {run_lasting(104), run_lasting(104)}));
}

TEST(Objective, HighConfidenceWeighsMoreThanMedium) {
  const auto cost = [](Confidence confidence) {
    return cost_of_runs({measured_scenario("s", {.figures = {{"task_duration_us", 100}}, .confidence = confidence})},
                        {run_lasting(110)});
  };
  EXPECT_GT(cost(Confidence::kHigh), cost(Confidence::kMedium));
}

TEST(Objective, ATinyPipeTimeThatIsFiveTimesOffCostsLessThanOnePercentOfTheWhole) {
  const std::vector scenarios{
      measured_scenario("s", {.figures = {{"task_duration_us", 100}, {"aic_mac_time_us", 0.1}}})};
  const double pipe_off =
      cost_of_runs(scenarios, {outline_with({{"task_duration_us", 100}, {"aic_mac_time_us", 0.5}})});
  EXPECT_GT(pipe_off, 0);
  EXPECT_LT(pipe_off, cost_of_runs(scenarios, {outline_with({{"task_duration_us", 101}, {"aic_mac_time_us", 0.1}})}));
}

}  // namespace
}  // namespace cubesim
