#include "plots/terminal/tuning_text.h"

#include <fmt/format.h>

#include <sstream>

#include "plots/text/grid.h"
#include "plots/text/safe_text.h"
#include "plots/text/tuning_ranking.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

Grid ranking_grid(const Tuning& tuning) {
  Grid grid{{{"Rank"}, {"time", Align::kRight}, {"gain", Align::kRight}, {"bound"}, {"kernel"}}};
  for (const RankingRow& row : ranking_rows(tuning))
    grid.rows.push_back({row.rank, row.time, row.gain, row.bound, row.kernel});
  return grid;
}

Grid changes_grid(const Tuning& tuning) {
  Grid grid{{{"Time after", Align::kRight}, {"gain", Align::kRight}, {"change, on top of those above it"}}};
  for (const TuningChange& change : tuning.changes) {
    grid.rows.push_back({to_text(change.after),
                         change_text(ratio(change.before - change.after, tuning.baseline.result.duration())),
                         change.description});
  }
  return grid;
}

Grid candidates_grid(const Tuning& tuning) {
  Grid grid{{{std::to_string(tuning.candidates), Align::kRight}, {"candidates"}}};
  grid.rows.push_back({std::to_string(tuning.trials.size()), "simulated"});
  for (const DroppedCandidates& dropped : tuning.dropped)
    grid.rows.push_back({std::to_string(dropped.count), "dropped: " + dropped.reason});
  return grid;
}

std::string tuning_verdict(const Tuning& tuning) {
  const std::string text = standing_sentences(tuning) + " ";
  if (tuning.is_exhaustive) return text + "The search is complete: no candidate is faster than the first.";
  return text +
         fmt::format("The search is not complete, but no candidate can beat {}. --trials and --budget extend it.",
                     to_text(tuning.lower_bound));
}

}  // namespace

std::string tuning_text(const Tuning& tuning) {
  const Scenario& winner = tuning.best.front().result.scenario;

  std::string text =
      terminal_safe(fmt::format("{}: {} on {}", winner.name, winner.workload->headline(), winner.chip.name)) + "\n\n";
  text += terminal_grid(ranking_grid(tuning)) + terminal_grid(changes_grid(tuning)) +
          terminal_grid(candidates_grid(tuning)) + wrapped(tuning_verdict(tuning));
  std::istringstream code(winner.workload->vendor_code(winner.chip));
  if (!code.str().empty()) text += "\nThe first, in the vendor's names:\n\n";
  for (std::string line; std::getline(code, line);) text += (line.empty() ? "" : "  ") + line + "\n";
  return text;
}

}  // namespace cubesim
