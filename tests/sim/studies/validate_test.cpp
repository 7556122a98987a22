#include "sim/studies/validate.h"

#include <gmock/gmock.h>

#include "tests/support/outlines.h"

namespace cubesim {
namespace {

struct TimedCase {
  double measured = 0;
  double predicted = 0;
  std::string group;
  Confidence confidence = Confidence::kHigh;
};

// The scenarios are named a, b, c and so on.
Validation assess_times(const std::vector<TimedCase>& cases) {
  std::vector<Scenario> scenarios;
  std::vector<RunOutline> runs;
  for (const TimedCase& one : cases) {
    scenarios.push_back(measured_scenario(
        std::string(1, static_cast<char>('a' + runs.size())),
        {.figures = {{"task_duration_us", one.measured}}, .confidence = one.confidence, .group = one.group}));
    runs.push_back(outline_with({{"task_duration_us", one.predicted}}));
  }
  return assess(scenarios, runs);
}

TEST(Validation, SumsUpAbsoluteErrorsAndKeepsTheSignInTheBias) {
  const ErrorStatistics high = assess_times({{100, 110}, {100, 80}, {50, 51}, {10, 14}}).by_confidence.at(0);
  EXPECT_EQ(high.label, "high");
  EXPECT_EQ(high.count, 4);
  EXPECT_NEAR(high.mean, (0.1 + 0.2 + 0.02 + 0.4) / 4, 1e-12);
  EXPECT_NEAR(high.median, 0.15, 1e-12);
  EXPECT_NEAR(high.worst, 0.4, 1e-12);
  EXPECT_NEAR(high.bias, (0.1 - 0.2 + 0.02 + 0.4) / 4, 1e-12);
}

TEST(Validation, LowConfidenceCountsForAChipOnlyWhenThereIsNothingElse) {
  const TimedCase low{100, 150, "", Confidence::kLow};
  EXPECT_NEAR(assess_times({{100, 110}, low}).by_chip.at(0).mean, 0.1, 1e-12);
  EXPECT_NEAR(assess_times({low}).by_chip.at(0).mean, 0.5, 1e-12);
}

TEST(Validation, OnlyPairsThatDifferByOverFivePercentHaveAnOrder) {
  const Validation validation = assess_times({{100, 100, "g"}, {104, 90, "g"}, {200, 95, "g"}, {7, 7, "alone"}});

  ASSERT_EQ(validation.groups.size(), 1);
  const GroupCheck& group = validation.groups[0];
  EXPECT_EQ(group.pairs_with_order(), 2);
  EXPECT_EQ(group.pairs_misordered(), 1);
  const PairCheck& wrong = *std::ranges::find_if(group.pairs, &PairCheck::misordered);
  EXPECT_EQ(wrong.slower + wrong.faster, "ca");
  EXPECT_NEAR(wrong.error(), 0.95 / 2 - 1, 1e-12);
}

TEST(Validation, APredictedTieIsNotTheRightOrder) {
  EXPECT_EQ(assess_times({{100, 50, "g"}, {120, 50, "g"}}).groups.at(0).pairs_misordered(), 1);
}

TEST(Validation, AnErrorThatAGroupSharesLeavesItsRatiosRight) {
  EXPECT_NEAR(assess_times({{100, 130, "g"}, {50, 65, "g"}}).ratios.mean, 0, 1e-12);
}

TEST(Validation, JudgesByTheFirstTimeThatWasMeasuredAndChecksTheRestToo) {
  const std::vector scenarios{
      measured_scenario("s", {.figures = {{"aic_time_mean_us", 8}, {"aic_time_max_us", 10}, {"aic_mte2_time_us", 4}}})};
  const std::vector runs{outline_with({{"aic_time_mean_us", 8}, {"aic_time_max_us", 11}, {"aic_mte2_time_us", 5}})};

  const Validation validation = assess(scenarios, runs);

  EXPECT_EQ(validation.scenarios.at(0).judged.key, "aic_time_max_us");
  EXPECT_EQ(validation.by_figure.at(0).label, "aic_mte2_time_us");
  EXPECT_NEAR(validation.by_figure.at(0).mean, 0.25, 1e-12);
}

TEST(Validation, AScenarioThatDidNotRunIsListedAndCountsInNoMean) {
  const std::vector scenarios{measured_scenario("s", {.figures = {{"task_duration_us", 1}}})};
  const Validation validation = assess(scenarios, std::vector{RunOutline{.reason = "Too large."}});
  EXPECT_EQ(validation.failed.at(0).reason, "Too large.");
  EXPECT_TRUE(validation.by_confidence.empty());
}

TEST(Validation, RefusesAScenarioWithoutATimeAboveZero) {
  EXPECT_THROW(judged_key(measured_scenario("s", {.figures = {{"l2_hit_rate", 0.5}}})), InputError);
  EXPECT_THROW(judged_key(measured_scenario("s", {.figures = {{"task_duration_us", 0}}})), InputError);
}

}  // namespace
}  // namespace cubesim
