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

Advice advice_on(const std::string& yaml) {
  const ScenarioDocument document = parse_document(yaml, "a.yaml");
  return advise(document, simulate(document.scenario()));
}

TEST(Advice, TriesBufferingOtherTemplatesNzWeightsPaddingAndTheCoreCount) {
  const Advice advice = advice_on(
      "{chip: 910B1, matmul: {m: 512, n: 1008, k: 512}, schedule: {template: norm},"
      " tiling: {cores: 8, depth_a1: 1, depth_b1: 1, db_l0a: 1, db_l0b: 1}}");
  EXPECT_THAT(tried_settings(advice),
              testing::IsSupersetOf({"tiling.db_l0a=2", "tiling.depth_a1=null", "schedule.template=mdl",
                                     "schedule.template=catlass", "matmul.b.format=nz", "matmul.b.pitch=1024",
                                     "tiling.cores=24", "tiling.cores=4"}));
}

// With L2 tiling, cores take single tiles and no longer the misaligned blocks that were given. All the data fits L2.
TEST(Advice, AGainThatComesOfANewTilingIsCreditedToTheTiling) {
  const Advice advice =
      advice_on("{chip: 910B1, matmul: {m: 64, n: 4096, k: 1024}, tiling: {single_core: [64, 171, 1024]}}");
  const auto retiled = std::ranges::find_if(
      advice.trials, [](const ToggleTrial& trial) { return trial.meaning.starts_with("Change "); });
  ASSERT_NE(retiled, advice.trials.end());
  EXPECT_THAT(retiled->meaning, testing::HasSubstr("single_core"));
  for (const ToggleTrial& trial : advice.trials) EXPECT_NE(trial.meaning, "Tile for L2");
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
