#include <gmock/gmock.h>

#include "models/scenario/document.h"
#include "plots/terminal/comparison.h"
#include "plots/terminal/summary.h"
#include "plots/text/explanation.h"
#include "plots/text/scenario_text.h"
#include "sim/simulate.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Takes cycles off parts of the critical path, and so off the task.
Result round_result_less(std::initializer_list<std::pair<Cause, double>> savings) {
  Result result = round_result();
  result.scenario.name = "other";
  for (const auto& [cause, cycles] : savings) {
    result.counters.critical_path[cause] -= Cycles{cycles};
    result.counters.task_duration -= Cycles{cycles};
  }
  return summarized(result);
}

TEST(SummaryText, ShowsTheProfilersFigures) {
  const std::string text = summary_text(round_result());
  EXPECT_THAT(text, HasSubstr("Task duration: 100.00 us"));
  EXPECT_THAT(text, ContainsRegex("aic_mte2 +60.00 us +0.750"));
  EXPECT_THAT(text, ContainsRegex("GM to L1 +16.00 MiB +168 +37.0%"));  // 8 MiB in 80 us is 97.7 of 264 GiB/s.
  EXPECT_THAT(text, ContainsRegex("L2 hit rate +75.0%"));
  EXPECT_THAT(text, HasSubstr("8.00 us per AIC (a 2.00, b 6.00)"));
  EXPECT_THAT(text, ContainsRegex("address_conflict +40.00 us +40.0%"));
  EXPECT_THAT(text, Not(HasSubstr("aiv")));
}

TEST(BriefText, HasTheTimeTheVerdictThePipesTheBandwidthAndTheStallsInAFewLines) {
  const std::string text =
      brief_text(simulate(parse_scenario("chip: 910B1\nmatmul: {m: 512, n: 512, k: 512}\nschedule: {mode: kfc}")));
  EXPECT_THAT(
      text,
      ContainsRegex("Task duration: .*Bound by .*AIC pipes busy .*AIV pipes busy .*Bandwidth used .*Conflict stalls"));
  EXPECT_LE(std::ranges::count(text, '\n'), 15);
}

TEST(SummaryText, ConflictStallsAreAMeanOverOneKindOfCore) {
  Result result = round_result();
  result.counters.cores.push_back(
      {.core = {CoreKind::kAiv}, .gm_written = 128_B, .conflict_stall_by_tensor = {{}, {}}});
  result = summarized(result);
  EXPECT_DOUBLE_EQ(result.summary["aic_address_conflict_stall_us"], 8);
  EXPECT_DOUBLE_EQ(result.summary["aiv_address_conflict_stall_us"], 0);
  EXPECT_THAT(summary_text(result), HasSubstr("8.00 us per AIC (a 2.00, b 6.00)\n"));
}

TEST(SummaryText, ANameCannotSteerTheTerminal) {
  Result result = round_result();
  result.scenario.name = result.scenario.chip.name = result.tensors[0].name = "\x1b[31m\xff";
  EXPECT_THAT(summary_text(result), Not(HasSubstr("\x1b")));
  EXPECT_THAT(comparison_text(std::vector{result, result}), Not(HasSubstr("\x1b")));
}

TEST(ComparisonText, ShowsTheGainAndOnlyTheFiguresThatChanged) {
  const std::string text =
      comparison_text(std::vector{round_result(), round_result_less({{Cause::kAddressConflict, 25'000}})});
  EXPECT_THAT(text, ContainsRegex("other +75.00 us +unknown +\\+25.0%"));
  EXPECT_THAT(text, ContainsRegex("critical_path.address_conflict_us +40.00 us +15.00 us"));
  EXPECT_THAT(text, Not(HasSubstr("gm_to_l1_bytes")));
}

TEST(DifferenceSentences, DoubtOnlyADifferenceBelowTheModelsError) {
  const Result slower = round_result_less({{Cause::kMac, -3'000}});
  Result baseline = round_result();
  baseline.error_scale.of_ratio = 0.05;
  EXPECT_THAT(difference_sentences(baseline, slower, "x"),
              ContainsRegex("x ties with.*3.0% more time.*noise is 5.0%.*multiplying rises"));
  EXPECT_THAT(comparison_text(std::vector{baseline, slower}), HasSubstr("tie, -3.0%"));
  baseline.error_scale.of_ratio = 0.02;
  EXPECT_THAT(comparison_text(std::vector{baseline, slower}), Not(ContainsRegex("tie[s,]")));
}

TEST(DifferenceSentences, DoubtAGainThatTheModelHasMissedBefore) {
  Result baseline = round_result();
  Result other = round_result_less({{Cause::kMac, 9'000}});
  baseline.error_scale = {.of_ratio = 0.02, .of_traits = {{"shared", 0.5}}};
  other.error_scale = {.of_ratio = 0.02, .of_traits = {{"shared", 0.5}, {"tiling", 0.08}, {"stagger", 0.01}}};
  const std::string text = difference_sentences(baseline, other, "x");
  EXPECT_THAT(text, ContainsRegex("uncertain.*without tiling.*8.0%"));
  EXPECT_THAT(text, Not(ContainsRegex("shared|stagger")));
}

TEST(DifferenceSentences, NameWhatTakesBackMuchOfAGain) {
  const Result other = round_result_less({{Cause::kAddressConflict, 30'000}, {Cause::kHbm, -20'000}});
  EXPECT_THAT(difference_sentences(round_result(), other, "x"),
              HasSubstr("goes to waiting for HBM (from 0.00 us to 20.00 us)"));
}

TEST(CauseOfDifference, IsTheStallThatHeldThePortOnTheCriticalPath) {
  EXPECT_EQ(cause_of_difference(round_result(),
                                round_result_less({{Cause::kMte2, 20'000}, {Cause::kAddressConflict, 15'000}})),
            Cause::kAddressConflict);
  EXPECT_EQ(cause_of_difference(round_result(), round_result_less({{Cause::kMte2, 20'000}})), Cause::kMte2);
  EXPECT_EQ(cause_of_difference(round_result(), round_result()), std::nullopt);
}

TEST(RunNames, DropWhatIsSharedAndNeverCoincide) {
  const auto names_of = [](const char* first, const char* second) {
    std::vector results{round_result(), round_result()};
    results[0].scenario.name = first;
    results[1].scenario.name = second;
    return run_names(results);
  };
  EXPECT_EQ(names_of("big (x=1)", "big (x=2)").shared, "big");
  EXPECT_THAT(names_of("big (x=1)", "big (x=2)").own, testing::ElementsAre("x=1", "x=2"));
  EXPECT_THAT(names_of("a-off", "a-on").own, testing::ElementsAre("a-off", "a-on"));
  EXPECT_THAT(names_of("a", "a").own, testing::ElementsAre("a #1", "a #2"));
}

}  // namespace
}  // namespace cubesim
