#include "sim/studies/advice.h"

#include <gmock/gmock.h>

#include "sim/simulate.h"
#include "sim/studies/peak_time.h"

namespace cubesim {
namespace {

ScenarioDocument advised_document(const std::string& schedule) {
  return parse_documents("{chip: 910B1, matmul: {m: 512, n: 1024, k: 2048}, schedule: " + schedule + "}", "a.yaml")[0];
}

std::vector<std::string> tried_settings(const Advice& advice) {
  std::vector<std::string> settings;
  for (const ToggleTrial& trial : advice.trials) settings.push_back(trial.settings.front());
  return settings;
}

TEST(Advice, EachTrialIsWhatItsSettingsGiveAndNoneBeatsThePeaks) {
  const ScenarioDocument document = advised_document("{template: norm, mode: kfc}");
  const Result baseline = simulate(document.scenario());

  const Advice advice = advise(document, baseline);

  ASSERT_GE(advice.trials.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(advice.trials, {}, &ToggleTrial::duration));
  for (const ToggleTrial& trial : advice.trials) {
    ScenarioDocument changed = document;
    for (const std::string& setting : trial.settings) {
      changed = changed.with(setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1), "--set");
    }
    const Microseconds duration = simulate(changed.scenario()).duration();
    EXPECT_EQ(trial.duration.count, duration.count) << trial.meaning;
    EXPECT_DOUBLE_EQ(trial.gain, 1 - duration.count / baseline.duration().count);
    EXPECT_GT(trial.duration, advice.floor);
  }
}

TEST(Advice, TriesToSwitchOffWhatIsOnAndLeavesMessagesAloneWhereThereAreNone) {
  const ScenarioDocument document = advised_document("{k_stagger: true}");
  const std::vector<std::string> tried = tried_settings(advise(document, simulate(document.scenario())));
  EXPECT_THAT(tried, testing::Contains("schedule.k_stagger=false"));
  EXPECT_THAT(tried, testing::Not(testing::Contains("schedule.k_stagger=true")));
  EXPECT_THAT(tried, testing::Not(testing::Contains("schedule.async=true")));
}

TEST(Advice, DualMasterIsTriedWithTheSharingThatItNeeds) {
  const ScenarioDocument document = advised_document("{template: norm, mode: kfc}");
  EXPECT_THAT(tried_settings(advise(document, simulate(document.scenario()))),
              testing::Contains("schedule.mode=dual_master"));
}

PeakTime peak_time_at_one_gigahertz(const std::string& rest) {
  return peak_time(simulate(parse_scenario("chip: {base: 910B1, clock_ghz: 1, hbm_peak_tbps: 1}\n" + rest)));
}

TEST(PeakTime, ASquareProductIsLimitedByAllTheCubes) {
  const PeakTime peak = peak_time_at_one_gigahertz("matmul: {m: 1536, n: 1536, k: 1536}\ntiling: {cores: 4}");
  EXPECT_EQ(peak.limit, "cube");
  EXPECT_DOUBLE_EQ(peak.time.count, 96.0 * 96 * 96 / 24 / 1000);  // One 16x16x16 block a cycle on each of 24 cubes.
}

TEST(PeakTime, AThinProductIsLimitedByReadingItsOperandsOnceUnlessL2HasThem) {
  const std::string thin = "matmul: {m: 16, n: 2048, k: 1024}\n";
  const PeakTime cold = peak_time_at_one_gigahertz(thin);
  EXPECT_EQ(cold.limit, "HBM");
  EXPECT_DOUBLE_EQ(cold.time.count, (16 + 2048) * 1024 * 2 / 1e6);
  EXPECT_EQ(peak_time_at_one_gigahertz(thin + "l2: [a, b]").limit, "cube");
}

}  // namespace
}  // namespace cubesim
