#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/scenario/writer.h"
#include "plots/figures.h"
#include "plots/html/advice_section.h"
#include "plots/html/charts/run_charts.h"
#include "plots/html/page.h"
#include "plots/html/study_reports.h"
#include "plots/text/explanation.h"
#include "plots/text/tuning_ranking.h"
#include "plots/text/verdict.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

html::Chart tuning_changes_chart(const Tuning& tuning) {
  if (tuning.changes.empty()) return {};
  const Microseconds start = tuning.baseline.result.duration();
  html::BarsPlot plot{
      .unit = "us", .keys = {{"task duration", "busy"}}, .rows = {{"baseline", {start.count}, to_text(start)}}};
  for (const TuningChange& change : tuning.changes) {
    plot.rows.push_back(
        {change.description,
         {change.after.count},
         fmt::format("{}, gain {}", to_text(change.after), change_text(ratio(change.before - change.after, start)))});
  }
  return {"changes",
          "What each change was worth",
          "Each is applied on top of those above it. Gains are shares of the baseline's time, so they add up.",
          {{"", plot}}};
}

html::Chart tuning_search_chart(const Tuning& tuning) {
  constexpr std::size_t kMostTrialsDrawn = 5000;
  if (tuning.trials.empty()) return {};
  const std::size_t stride = (tuning.trials.size() + kMostTrialsDrawn - 1) / kMostTrialsDrawn;
  html::XySeries trials{{"a candidate", "soft"}, "rings", {}};
  html::XySeries best{{"best so far", "busy"}, "line", {}};
  for (std::size_t index = 0; index < tuning.trials.size(); ++index) {
    const TuningTrial& trial = tuning.trials[index];
    const auto place = static_cast<double>(index + 1);
    const bool improves = best.points.empty() || trial.duration.count < best.points.back().y;
    if (improves && !best.points.empty()) best.points.push_back({place, best.points.back().y, ""});
    if (improves) best.points.push_back({place, trial.duration.count, ""});
    if (!improves && index % stride != 0) continue;
    trials.points.push_back(
        {place, trial.duration.count,
         fmt::format("{}\n{}; lower bound {}", trial.label, to_text(trial.duration), to_text(trial.lower_bound))});
  }
  const auto last = static_cast<double>(tuning.trials.size());
  best.points.push_back({last, best.points.back().y, ""});
  const double baseline = tuning.baseline.result.duration().count;
  const html::XySeries start{{"baseline", "series1"}, "dashes", {{0, baseline, ""}, {last, baseline, ""}}};
  return {"search",
          "The search",
          stride > 1 ? fmt::format("One candidate in {} is drawn, and each that set a record.", stride) : "",
          {{"", html::XyPlot{{"candidates simulated", false}, {"task duration (us)", true}, {trials, start, best}}}}};
}

void add_winner_to_paste(html::Page& page, const Result& winner) {
  const std::string code = winner.scenario.workload->vendor_code(winner.scenario.chip);
  page.begin_card("The winner, to paste");
  page.add_facts(scenario_facts(winner));
  if (!code.empty()) {
    page.add_code(code);
    page.begin_details("As a scenario");
  }
  page.add_code(to_yaml(winner.scenario));
  if (!code.empty()) page.end_details();
  page.end_card();
}

void add_tuned_kernels(html::Page& page, const Tuning& tuning) {
  std::vector<html::TableRow> rows;
  for (const RankingRow& row : ranking_rows(tuning))
    rows.push_back({{row.rank, row.time, row.gain, row.bound, row.kernel}});
  page.add_heading("The best kernels");
  page.add_paragraph(standing_sentences(tuning));
  page.add_sortable_table({{"#"}, {"task duration", Align::kRight}, {"gain", Align::kRight}, {"bound"}, {"kernel"}},
                          rows);
}

void add_dropped_candidates(html::Page& page, const Tuning& tuning) {
  std::vector<html::TableRow> rows{{{std::to_string(tuning.trials.size()), "simulated"}}};
  for (const DroppedCandidates& dropped : tuning.dropped) {
    rows.push_back({{std::to_string(dropped.count), "dropped: " + dropped.reason}});
  }
  page.add_heading(fmt::format("What became of the {} candidates", tuning.candidates));
  page.add_table({{"candidates", Align::kRight}, {"outcome"}}, rows);
}

}  // namespace

std::string tuning_report(const Tuning& tuning) {
  const Result& baseline = tuning.baseline.result;
  const Result& winner = tuning.best.front().result;
  html::Page page("tune", baseline.scenario.name);
  page.add_headlines({{"baseline", to_text(baseline.duration())},
                      {"best found", to_text(winner.duration())},
                      {"gain", change_text(gain_over(baseline, winner))},
                      {"no candidate can beat", to_text(tuning.lower_bound)}});
  page.begin_card("What the search found");
  page.add_paragraph(difference_sentences(baseline, winner, "The winner"), html::Emphasis::kLead);
  page.add_paragraph("The winner: " + limit_sentence(winner) +
                     (tuning.is_exhaustive ? " Every other candidate was simulated, or shown to be no faster."
                                           : " The search ended before every candidate was ruled out."));
  for (const std::string& warning : winner.warnings) page.add_paragraph(warning, html::Emphasis::kWarning);
  page.add_paragraph(html::gain_caveat(baseline), html::Emphasis::kAside);
  page.end_card();
  add_winner_to_paste(page, winner);

  const RecordedRun unrecorded;
  const html::RunSet set{.runs = {{unrecorded, baseline, "baseline", html::series_tone(1)},
                                  {unrecorded, winner, "winner", html::series_tone(0)}}};
  page.add_chart(tuning_changes_chart(tuning));
  page.add_chart(html::critical_path_chart(set));
  add_tuned_kernels(page, tuning);
  page.add_chart(tuning_search_chart(tuning));
  add_dropped_candidates(page, tuning);
  page.add_chart(html::roofline_chart(set));
  return std::move(page).finish();
}

}  // namespace cubesim
