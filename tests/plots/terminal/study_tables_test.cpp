#include <gmock/gmock.h>

#include "plots/terminal/advice_table.h"
#include "plots/terminal/calibration_tables.h"
#include "plots/terminal/sweep_table.h"
#include "plots/terminal/validation_tables.h"
#include "tests/support/outlines.h"

namespace cubesim {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(ValidationTables, AScenarioIsOneLineWithItsPipesErrors) {
  const ScenarioCheck check{.name = "s",
                            .bound = "mac",
                            .judged = {"aic_time_max_us", 80, 100},
                            .others = {{"aic_mte2_time_us", 50, 45}, {"l2_hit_rate", 0, 0.25}}};
  EXPECT_THAT(validation_text({.scenarios = {check}}),
              ContainsRegex("s +medium +max +80.00 +100.00 +\\+25.0% +mac +mte2 -10%, l2_hit_rate 25.0% for 0.0%\n"));
}

TEST(ValidationTables, APairInTheWrongOrderIsNamed) {
  const GroupCheck group{.name = "g", .pairs = {{"off", "on", 1.2, 0.9}, {"off", "other", 1.5, 1.4}}};
  EXPECT_THAT(validation_text({.groups = {group}}),
              testing::AllOf(HasSubstr("1 of 2"), ContainsRegex("off +on +1.200 +0.900\n"), Not(HasSubstr("other"))));
}

TEST(CalibrationTables, SayWhatIsWrongWithEachParameter) {
  const std::string text = calibration_text({.parameters = {{"firm", {0, 10}, 5, 6, 0.123, 3},
                                                            {"edge", {0, 10}, 5, 10, 1, 3},
                                                            {"vague", {0, 10}, 5, 6, 4, 3, true},
                                                            {"idle", {0, 10}, 5, 5, 10, 0, true}}});
  EXPECT_THAT(text, ContainsRegex("firm +5 +6 +0.12 +0 to 10 +3\n"));
  EXPECT_THAT(text, ContainsRegex("edge[^\n]*at a bound\n"));
  EXPECT_THAT(text, ContainsRegex("vague[^\n]*not pinned down\n"));
  EXPECT_THAT(text, ContainsRegex("idle[^\n]*no scenario depends on it\n"));
}

TEST(AdviceTable, MarksOnlyTheGainsWithinTheModelsError) {
  const std::string text = advice_text(
      {.duration = {100},
       .floor = {40},
       .floor_limit = "cube",
       .trials = {{"Large", {"a=1"}, {80}, 0.2, "mac", 0.05}, {"Small", {"b={c: 1}"}, {98}, 0.02, "mac", 0.05}}});
  EXPECT_THAT(text, ContainsRegex("\\+60.0% +40.00 us +Nothing can beat this: the cube's peak\n"));
  EXPECT_THAT(text, ContainsRegex("\\+20.0% +80.00 us +Large .then bound by mac.\n +--set a=1\n"));
  EXPECT_THAT(text, ContainsRegex("\\+2.0%\\? +98.00 us +Small .then bound by mac.\n +--set 'b=.c: 1.'\n"));
}

TEST(SweepTable, ALongSweepThatGoesToAFileShowsItsFastestPoints) {
  Sweep sweep;
  for (std::size_t point = 0; point < 50; ++point) {
    sweep.rows.push_back(
        {.point = point, .run = outline_with({{"task_duration_us", 150 - static_cast<double>(point)}})});
  }
  EXPECT_THAT(sweep_text(sweep, true),
              testing::AllOf(HasSubstr("101.00"), HasSubstr("110.00"), Not(HasSubstr("111.00"))));
  EXPECT_THAT(sweep_text(sweep, false), testing::AllOf(HasSubstr("150.00"), HasSubstr("The fastest is point 49.")));
}

}  // namespace
}  // namespace cubesim
