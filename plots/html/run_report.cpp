#include "plots/html/run_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "plots/figures.h"
#include "plots/html/advice_section.h"
#include "plots/html/charts/run_charts.h"
#include "plots/html/page.h"
#include "plots/html/source_section.h"
#include "plots/text/comparison_rows.h"
#include "plots/text/explanation.h"
#include "plots/text/step_rows.h"
#include "plots/text/verdict.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

using html::Emphasis;
using html::NamedRun;
using html::Page;
using html::RunSet;

constexpr std::string_view kChipPrimer =
    "New to the chip? Its cores (AICs multiply, AIVs do element-wise work) each compute a part of the result. They "
    "load their inputs from global memory (GM), which is a large, slow HBM behind a small, fast L2 cache that all "
    "cores share. A core can multiply only what has arrived, so slow loads leave it idle.";

void add_grid(Page& page, const Grid& grid) {
  std::vector<html::TableRow> rows;
  for (const std::vector<std::string>& cells : grid.rows) rows.push_back({cells});
  page.add_sortable_table(grid.columns, rows);
}

void add_step_tables(Page& page, const Result& result) {
  const StepsResult& list = result.list.value();
  page.add_heading("Steps");
  add_grid(page, step_grid(result, main_rows(list)));
  page.add_paragraph(measured_steps_sentence(list));
  page.add_paragraph(list.repeat > 1 ? "A step's time is the mean of its repeats." : "", Emphasis::kAside);
  if (!is_long(list)) return;
  page.begin_details(fmt::format("All {} steps, in order", list.steps.size()));
  add_grid(page, step_grid(result, rows_in_order(list)));
  page.end_details();
}

void add_run_charts(Page& page, const RunSet& set) {
  if (std::ranges::any_of(set.runs, [](const NamedRun& run) { return run.result.list.has_value(); })) {
    for (const auto chart : {html::steps_chart, html::critical_path_chart, html::timeline_chart, html::traffic_chart})
      page.add_chart(chart(set));
    return;
  }
  for (const auto chart : {html::critical_path_chart, html::utilisation_chart, html::reads_chart, html::timeline_chart,
                           html::conflicts_chart, html::traffic_chart, html::tiles_chart, html::roofline_chart}) {
    page.add_chart(chart(set));
  }
}

void add_figures_table(Page& page, std::span<const Result> results, const RunSet& set) {
  std::vector<Table::Column> columns{{"Figure"}};
  for (const NamedRun& run : set.runs) columns.push_back({run.name, Align::kRight});
  std::vector<html::TableRow> rows;
  for (ComparisonRow& row : comparison_rows(results)) {
    row.cells.insert(row.cells.begin(), row.key);
    rows.push_back({row.cells, results.size() > 1 && !row.changed});
  }
  page.add_heading("All figures");
  page.add_table(columns, rows);
}

void add_run_warnings(Page& page, const RunSet& set) {
  std::vector<std::string> shown;
  for (const NamedRun& run : set.runs) {
    for (const std::string& warning : run.result.warnings) {
      if (std::ranges::count(shown, warning) > 0) continue;
      shown.push_back(warning);
      const auto has_it = [&](const NamedRun& each) { return std::ranges::count(each.result.warnings, warning) > 0; };
      std::string names;
      for (const NamedRun& each : set.runs) names += has_it(each) ? (names.empty() ? "" : ", ") + each.name : "";
      page.add_paragraph(std::ranges::all_of(set.runs, has_it) ? warning : fmt::format("{}: {}", names, warning),
                         Emphasis::kWarning);
    }
  }
}

void add_single_run(Page& page, const RecordedRun& run, const Advice* advice, std::size_t index,
                    std::size_t runs_in_report) {
  const Result& result = run.result;
  const RunSet set{{{run, result, result.scenario.name, html::series_tone(0)}}, std::to_string(index), runs_in_report};
  page.add_paragraph(result.scenario.description, Emphasis::kAside);
  page.add_facts(scenario_facts(result));
  page.add_headlines(
      {{(result.list ? "total " : "task duration ") + expected_error_text(result), to_text(result.duration())},
       {"bound by", result.summary.bound},
       {"cube, of its peak", percent_text(result.summary["cube_utilization_pct"] / 100)},
       {"HBM, of its peak", percent_text(result.summary["hbm_bw_usage_pct"] / 100)},
       {"L2 hit rate", percent_text(result.summary["l2_hit_rate"])}});
  page.begin_card("What limits it");
  page.add_paragraph(limit_sentence(result), Emphasis::kLead);
  if (!result.list) page.add_paragraph(mechanism_of(limiting_cause(result)));
  add_run_warnings(page, set);
  page.end_card();
  if (result.list) add_step_tables(page, result);
  if (advice != nullptr || result.lines.empty()) html::add_advice(page, advice);
  html::add_source(page, result);
  add_run_charts(page, set);
  add_figures_table(page, {&result, 1}, set);
}

void add_verdicts(Page& page, const RunSet& set) {
  const Result& baseline = set.runs.front().result;
  std::vector<Fact> headlines;
  for (const NamedRun& run : set.runs) {
    const bool is_baseline = &run == &set.runs.front();
    headlines.push_back({run.name + (is_baseline ? " (baseline)" : ""), to_text(run.result.duration())});
  }
  if (set.runs.size() == 2) headlines.push_back({"gain", change_text(gain_over(baseline, set.runs.back().result))});
  page.add_headlines(headlines);

  page.begin_card("What changed");
  std::vector<Cause> explained;
  for (const NamedRun& run : std::span(set.runs).subspan(1)) {
    page.add_paragraph(difference_sentences(baseline, run.result, run.name), Emphasis::kLead);
    const std::optional<Cause> cause = cause_of_difference(baseline, run.result);
    if (!cause || run.result.list || std::ranges::count(explained, *cause) > 0) continue;
    explained.push_back(*cause);
    page.add_paragraph(std::string(mechanism_of(*cause)) +
                       (cause == Cause::kAddressConflict ? html::lock_step_sentence(set) : ""));
  }
  add_run_warnings(page, set);
  page.add_paragraph(html::gain_caveat(baseline), Emphasis::kAside);
  page.end_card();
}

void add_compared_scenarios(Page& page, std::span<const Result> results, const RunSet& set) {
  const std::vector<Fact> shared = shared_facts(results);
  std::vector<Fact> facts = shared;
  for (const NamedRun& run : set.runs) {
    for (const Fact& fact : scenario_facts(run.result)) {
      if (std::ranges::count(shared, fact) == 0) facts.push_back({fact.label, run.name + ": " + fact.value});
    }
  }
  page.add_heading("What was simulated");
  page.add_facts(facts);
}

void add_comparison(Page& page, std::span<const RecordedRun> runs, RunSet set) {
  const std::vector<Result> results = results_of(runs);
  const RunNames names = run_names(results);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    set.runs.push_back({runs[index], runs[index].result, names.own[index], html::series_tone(index)});
  }
  add_verdicts(page, set);
  add_grid(page, step_comparison_grid(results, names.own));
  page.add_paragraph(kChipPrimer, Emphasis::kAside);
  add_run_charts(page, set);
  add_compared_scenarios(page, results, set);
  add_figures_table(page, results, set);
}

// Keeps the warnings of a part that is folded away from going unseen.
std::string warnings_mark(std::span<const RecordedRun> runs) {
  const auto warns = [](const RecordedRun& run) { return !run.result.warnings.empty(); };
  return std::ranges::any_of(runs, warns) ? " (with warnings)" : "";
}

}  // namespace

std::string run_report(std::span<const RecordedRun> runs, std::span<const Advice> advice) {
  const bool several = runs.size() > 1;
  Page page("run", several ? fmt::format("{} scenarios", runs.size()) : runs.front().result.scenario.name);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Result& result = runs[index].result;
    if (several) {
      page.begin_details(fmt::format("{}: {}, bound by {}{}", result.scenario.name, to_text(result.duration()),
                                     result.summary.bound, warnings_mark(runs.subspan(index, 1))));
    }
    add_single_run(page, runs[index], advice.empty() ? nullptr : &advice[index], index, runs.size());
    if (several) page.end_details();
  }
  return std::move(page).finish();
}

std::string comparison_report(std::span<const RecordedRun> runs, std::size_t group_size) {
  const auto title_of = [](std::span<const RecordedRun> group) {
    const RunNames names = run_names(results_of(group));
    return names.shared.empty() ? "Comparison" : names.shared;
  };
  const bool several = runs.size() > group_size;
  Page page("compare", several ? fmt::format("{} comparisons", runs.size() / group_size) : title_of(runs));
  for (std::size_t first = 0; first < runs.size(); first += group_size) {
    const std::span<const RecordedRun> group = runs.subspan(first, group_size);
    if (several) page.begin_details(title_of(group) + warnings_mark(group));
    add_comparison(page, group, {.time_axis = std::to_string(first), .runs_in_report = runs.size()});
    if (several) page.end_details();
  }
  return std::move(page).finish();
}

}  // namespace cubesim
