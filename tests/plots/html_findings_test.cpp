// What reports say in words and figures. html_test.cpp has their plots, and tests/browser what a reader can do.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "models/scenario/document.h"
#include "plots/html/charts/run_charts.h"
#include "plots/html/run_report.h"
#include "plots/html/study_reports.h"
#include "plots/text/explanation.h"
#include "plots/text/verdict.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

// Whether the page has these texts in this order.
testing::AssertionResult reads_in_order(const std::string& page, const std::vector<std::string>& texts) {
  std::size_t place = page.find("<body>");
  for (const std::string& text : texts) {
    place = page.find(text, place);
    if (place == std::string::npos) return testing::AssertionFailure() << "missing or too early: " << text;
  }
  return testing::AssertionSuccess();
}

html::Chart chart_of_one(html::Chart (*chart)(const html::RunSet&), const RecordedRun& run) {
  return chart({{{run, run.result, "run", "busy"}}});
}

std::vector<std::string> bar_texts(const html::Chart& chart) {
  std::vector<std::string> texts;
  for (const html::Bar& bar : std::get<html::BarsPlot>(chart.views.at(0).plot).rows) {
    if (!bar.values.empty()) texts.push_back(fmt::format("{}{}: {}", bar.is_detail ? " " : "", bar.label, bar.note));
  }
  return texts;
}

TEST(HtmlAdvice, StandsBetweenTheVerdictAndThePlots) {
  const RecordedRun run{round_result()};
  const Advice advice{.duration = {100},
                      .floor = {40},
                      .floor_limit = "cube",

                      .trials = {{"Big", {"a=1", "b=[1, 2]", "c=it's"}, {75}, 0.25, "mac"},
                                 {"Slight", {"d=1"}, {99}, 0.01, "mte2", 0.02},
                                 {"Harmful", {"e=1"}, {110}, -0.1, "mte2"}},
                      .inapplicable = {{{"f=1"}, "it does not fit"}}};
  EXPECT_TRUE(reads_in_order(
      run_report({&run, 1}, {&advice, 1}),
      {"Bound by", "+25.0%", "Big", "75.00 us, bound by mac<",
       "--set a=1 --set &#39;b=[1, 2]&#39; --set &#39;c=it&#39;\\&#39;&#39;s&#39;<", "doubtful", "Slight",
       "noise is 2.0%", "40.00 us at best (+60.0%)", "<details>", "Harmful", "-10.0%", "it does not fit", "<figure"}));
}

TEST(HtmlAdvice, EachRunHasItsOwnOrSaysHowToGetIt) {
  const std::vector runs{RecordedRun{round_result()}, RecordedRun{round_result()}};
  const std::vector<Advice> advice{{.trials = {{.meaning = "For the first", .gain = 0.5}}}, {}};
  EXPECT_TRUE(reads_in_order(run_report(runs, advice), {"For the first", "<summary>", "applies to this scenario"}));
  EXPECT_TRUE(reads_in_order(run_report(runs), {"--advise"}));
}

TEST(CriticalPathChart, ShowsTheVerdictsShareAboveItsParts) {
  const RecordedRun run{round_result()};
  EXPECT_THAT(bar_texts(chart_of_one(html::critical_path_chart, run)),
              testing::ElementsAre("loading from GM: 70%, 70.00 us",
                                   " waiting for an address in use by another core: 40%, 40.00 us",
                                   " the core's own port: 30%, 30.00 us", "launching the task: 20%, 20.00 us",
                                   "multiplying: 10%, 10.00 us"));
}

TEST(CriticalPathChart, ItsFirstRowIsTheVerdictWhateverTheBound) {
  for (const Cause cause : kCauses) {
    if (cause == Cause::kFlags) continue;  // Never the bound.
    Result result = round_result();
    result.counters.critical_path[cause] += {150'000};
    result.counters.critical_waits[Pipe::kMte2][cause] += {150'000};
    result.counters.waits_by_tensor[0][Pipe::kMte2][Wait::kLatency] = {1};
    result.counters.task_duration += {150'000};
    const RecordedRun run{summarized(result)};
    const std::string row = bar_texts(chart_of_one(html::critical_path_chart, run)).at(0);
    EXPECT_THAT(limit_sentence(run.result), testing::HasSubstr(row.substr(row.find('%') - 3, 4))) << row;
  }
}

TEST(RooflineChart, NamesTheLowestRoofAndLeavesTheCauseToTheVerdict) {
  Result result = round_result();
  result.scenario.chip.hbm_peak = {4.0 * 1024 * 1024 / 50'000};  // The run's 4 MiB would take half of its time.
  const RecordedRun run{summarized(result)};
  const std::string finding = chart_of_one(html::roofline_chart, run).finding;
  EXPECT_THAT(finding, testing::StartsWith("run reaches 50.0% of its lowest roof, which is HBM's."));
  EXPECT_THAT(finding, testing::EndsWith(limit_sentence(run.result)));
}

TEST(UtilisationChart, ShowsTheUnitsThatWorked) {
  const std::vector<std::string> bars = bar_texts(chart_of_one(html::utilisation_chart, {round_result()}));
  EXPECT_THAT(bars, testing::IsSupersetOf({" MTE2: GM to L1: 75.0%", " CUBE: multiplies: 50.0%"}));
  EXPECT_THAT(bars, testing::Each(testing::Not(testing::HasSubstr("VECTOR"))));
}

TEST(HtmlComparison, ItsWarningsAndTheModelsErrorStandByTheGain) {
  std::vector runs{RecordedRun{round_result()}, RecordedRun{round_result()}};
  runs[1].result.scenario.name = "other";
  runs[1].result.counters.task_duration = {99'000};
  runs[1].result.warnings = {"Not validated"};
  runs[0].result.error_scale.of_ratio = 0.03;
  EXPECT_TRUE(reads_in_order(comparison_report(runs, 2), {"+1.0%", "noise is 3.0%", "other: Not validated",
                                                          "more than 3.0%", "</section>", "<figure"}));
}

TEST(HtmlTuning, GivesTheWinnersCodeAndGainsThatAddUp) {
  const auto kernel = [](int base_k) {
    return TunedKernel{"", record_yaml(fmt::format("{{chip: Ascend910B1, matmul: {{m: 64, n: 64, k: 64}},"
                                                   " tiling: {{base: [64, 64, {}]}}}}",
                                                   base_k))
                               .result};
  };
  Tuning tuning{.baseline = kernel(16), .best = {kernel(32)}};
  const Microseconds start = tuning.baseline.result.duration();
  tuning.changes = {{"first", start, start * 0.5}, {"second", start * 0.5, start * 0.25}};
  tuning.baseline.result.error_scale.of_ratio = 0.9;
  EXPECT_TRUE(reads_in_order(tuning_report(tuning), {"noise is 90.0%", "baseK = 32", "gain +50.0%", "gain +25.0%"}));
}

TEST(HtmlValidation, NamesTheWorstOfEachConfidenceAndListsTheLargestErrorFirst) {
  const auto check = [](const char* name, Confidence confidence, double predicted) {
    return ScenarioCheck{.name = name, .confidence = confidence, .judged = {"task_duration_us", 100, predicted}};
  };
  const Validation validation{.scenarios = {check("slow", Confidence::kHigh, 105), check("fast", Confidence::kHigh, 92),
                                            check("wild", Confidence::kLow, 150)},
                              .by_confidence = {{"high", 2, 0.065, 0.065, 0.08}, {"low", 1, 0.5, 0.5, 0.5}}};
  EXPECT_TRUE(reads_in_order(validation_report(validation),
                             {"worst error, high confidence</dt><dd>8.0%", "8.0%</td><td>fast", "50.0%</td><td>wild",
                              "sortable", "<td>wild", "<td>fast", "<td>slow"}));
}

TEST(HtmlSweep, ListsWhatNoPointChanged) {
  std::vector<SweepRow> rows;
  for (const char* name : {"narrow", "wide"}) {
    for (const char* k : {"64", "128"}) rows.push_back({.name = name, .values = {k}, .run = {round_result().summary}});
  }
  const auto scenario_of = [](const SweepRow& row) {
    return parse_scenario(fmt::format("{{chip: Ascend910B2, matmul: {{m: 48, n: {}, k: {}}}, tiling: {{cores: 3}}}}",
                                      row.name == "wide" ? 512 : 16, row.values[0]));
  };
  const std::string page = sweep_report({{{"matmul.k", {"64", "128"}}}, rows}, scenario_of);
  EXPECT_TRUE(reads_in_order(page, {"held fixed", "Ascend910B2", "<dd>m 48, batch", "cores 3",
                                    "narrow</td><td>matmul: n 16<", "wide</td><td>matmul: n 512<"}));
}

}  // namespace
}  // namespace cubesim
