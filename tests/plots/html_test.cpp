#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "plots/html/charts/run_charts.h"
#include "plots/html/charts/sweep_charts.h"
#include "plots/html/run_report.h"
#include "plots/html/study_reports.h"
#include "sim/recording/record.h"
#include "tests/support/recorded_runs.h"

namespace cubesim {
namespace {

using testing::HasSubstr;
using testing::Not;

template <typename Plot>
Plot plot_of(html::Chart (*chart)(const html::RunSet&), const RecordedRun& run, std::size_t view = 0) {
  return std::get<Plot>(chart({{{run, run.result, "run", "busy"}}}).views.at(view).plot);
}

RecordedRun four_core_matmul(const std::string& operands, const std::string& schedule = "") {
  return record_yaml(
      fmt::format("{{chip: Ascend910B1, matmul: {{m: 256, n: 512, k: 1024, {}}}, schedule: {{{}}},"
                  " tiling: {{cores: 4, single_core: [128, 256, 1024], base: [128, 256, 64], step_ka: 4,"
                  " step_kb: 4, depth_a1: 8, depth_b1: 8}}}}",
                  operands, schedule));
}

std::vector<std::int64_t> positions_read(const html::CoreReads& core) {
  std::vector<std::int64_t> positions;
  for (std::size_t at = 2; at < core.reads.size(); at += 3) positions.push_back(core.reads[at]);
  return positions;
}

TEST(ReadsChart, FindsKInEveryLayout) {
  for (const char* layout : {"{}", "{transpose: true}", "{format: nz}", "{format: nz, transpose: true}"}) {
    const RecordedRun run = four_core_matmul(fmt::format("a: {0}, b: {0}", layout));
    for (const std::size_t tensor : {0, 1}) {
      const auto plot = plot_of<html::ReadsPlot>(html::reads_chart, run, tensor);
      EXPECT_THAT(positions_read(plot.panels.at(0).cores.at(3)), testing::ElementsAre(0, 256, 512, 768)) << layout;
    }
  }
}

TEST(ReadsChart, StaggeredCoresStartAtDifferentSlices) {
  const auto plot = plot_of<html::ReadsPlot>(html::reads_chart, four_core_matmul("", "k_stagger: true"));
  std::set<std::int64_t> starts;
  for (const html::CoreReads& core : plot.panels.at(0).cores) starts.insert(positions_read(core).front());
  EXPECT_THAT(starts, testing::ElementsAre(0, 256, 512, 768));
}

TEST(TilesChart, PlacesTheTilesOfTheFirstMatrixInEveryLayout) {
  for (const char* operands : {"", "c: {format: nz, dtype: fp32}", "batch: 2, c: {format: nz}"}) {
    const html::TilesPanel panel = plot_of<html::TilesPlot>(html::tiles_chart, four_core_matmul(operands)).panels.at(0);
    std::multiset<std::string> places;
    for (auto tile = panel.tiles.begin(); tile != panel.tiles.end(); tile += 6) {
      places.insert(fmt::format("{},{} {}x{}", tile[0], tile[1], tile[2], tile[3]));
    }
    EXPECT_THAT(places, testing::ElementsAre("0,0 128x256", "0,256 128x256", "128,0 128x256", "128,256 128x256"))
        << operands;
  }
}

TEST(TilesChart, MarksTheL2Blocks) {
  const auto plot = plot_of<html::TilesPlot>(html::tiles_chart, four_core_matmul("", "l2_tiling: {block: [2, 1]}"));
  EXPECT_THAT(plot.panels.at(0).row_cuts, testing::IsEmpty());
  EXPECT_THAT(plot.panels.at(0).column_cuts, testing::ElementsAre(256));
}

TEST(RooflineChart, PlacesARunByItsOperationsAndBytes) {
  const RecordedRun run{round_result()};
  const auto plot = plot_of<html::XyPlot>(html::roofline_chart, run);
  const html::XyPoint& per_hbm_byte = plot.series.at(2).points.at(0);
  EXPECT_DOUBLE_EQ(per_hbm_byte.x, 8);                           // 2 x 256^3 operations on 4 MiB.
  EXPECT_DOUBLE_EQ(per_hbm_byte.y, 0.33554432);                  // In 100 us.
  EXPECT_DOUBLE_EQ(plot.series.at(0).points.back().y, 196.608);  // 24 cubes of 8192 operations at 1 GHz.
}

TEST(SweepCharts, TheHeatMapShowsTheFastestOfTheOtherKeys) {
  Sweep sweep{.axes = {{"flag", {"false", "true"}}, {"m", {"1", "2", "3"}}, {"n", {"5", "6", "7", "8"}}}};
  for (const char* flag : {"false", "true"}) {
    Summary summary = round_result().summary;
    summary.figures.front().value = sweep.rows.empty() ? 9 : 4;
    sweep.rows.push_back({.name = "s", .values = {flag, "3", "6"}, .run = {summary}});
  }
  sweep.rows.push_back({.name = "s", .values = {"true", "1", "5"}, .run = {.reason = "too large"}});

  const auto plot = std::get<html::HeatMapPlot>(html::sweep_heat_map_chart(sweep).views.at(0).plot);
  ASSERT_EQ(plot.cells.size(), 1);
  EXPECT_EQ(plot.x.categories.at(plot.cells[0].column), "6");
  EXPECT_EQ(plot.y.categories.at(plot.cells[0].row), "3");
  EXPECT_EQ(plot.cells[0].value, 4);
  EXPECT_THAT(sweep_report(sweep, [](const SweepRow& /*row*/) { return round_result().scenario; }),
              HasSubstr("too large"));
}

TEST(HtmlReport, ExplainsADifferenceFromTheDataAndNotFromNames) {
  std::vector runs{RecordedRun{round_result()}, RecordedRun{round_result()}};
  runs[1].result.scenario.name = "k_stagger=true";
  EXPECT_THAT(comparison_report(runs, 2), Not(HasSubstr("Several cores need the same data")));

  runs[1].result.scenario.name = "other";
  runs[1].result.counters.critical_path[Cause::kAddressConflict] = {};
  runs[1].result.counters.task_duration = {60'000};
  EXPECT_THAT(comparison_report(runs, 2), HasSubstr("Several cores need the same data"));
}

TEST(HtmlReport, UsersTextNeverBecomesMarkup) {
  RecordedRun run{round_result()};
  Result& result = run.result;
  result.scenario.name = result.scenario.description = result.tensors[0].name = "</script><marquee>\xff";
  result.warnings = {result.scenario.name};
  const std::string page = run_report({&run, 1});
  EXPECT_THAT(page, Not(HasSubstr("<marquee")));
  EXPECT_THAT(page, Not(HasSubstr("\xff")));
  EXPECT_THAT(page, HasSubstr("&#60;marquee&#62;"));
}

TEST(HtmlReportSlow, TheLargestKernelStaysUnderFiveMegabytes) {
  const char* yaml = "{chip: Ascend910B1, matmul: {m: 8192, n: 8192, k: 8192}, schedule: {mode: kfc}}";
  const RecordedRun run = record_yaml(yaml, report_scope(1));
  EXPECT_LT(run_report({&run, 1}).size(), 5'000'000);
}

}  // namespace
}  // namespace cubesim
