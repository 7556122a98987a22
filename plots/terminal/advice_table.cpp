#include "plots/terminal/advice_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/text/grid.h"
#include "plots/text/safe_text.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

// Quoted for a shell where needed.
std::string set_flag_text(const std::string& setting) {
  return setting.find(' ') == std::string::npos ? "--set " + setting : "--set '" + setting + "'";
}

bool is_doubtful(const Advice& advice, const ToggleTrial& trial) {
  return trial.gain > 0 && trial.gain < advice.ratio_error;
}

Grid advice_grid(const Advice& advice) {
  Grid grid{{{"Advice"}, {"time", Align::kRight}, {"gain", Align::kRight}, {""}, {"bound"}, {""}}};
  const auto gain_of = [&](Microseconds time) { return change_text(1 - ratio(time, advice.duration)); };
  grid.rows.push_back({"At the chip's peaks", to_text(advice.floor), gain_of(advice.floor), "", advice.floor_limit});
  for (const ToggleTrial& trial : advice.trials) {
    grid.rows.push_back({trial.meaning, to_text(trial.duration), change_text(trial.gain),
                         is_doubtful(advice, trial) ? "?" : "", trial.bound, set_flag_text(trial.settings.front())});
    for (std::size_t more = 1; more < trial.settings.size(); ++more) {
      grid.rows.push_back({"", "", "", "", "", set_flag_text(trial.settings[more])});
    }
  }
  return grid;
}

}  // namespace

std::string advice_text(const Advice& advice) {
  std::string notes;
  if (advice.trials.empty()) {
    notes = "No toggle applies to this scenario.";
  } else if (advice.trials.front().gain <= 0) {
    notes = "No toggle makes this kernel faster.";
  } else if (std::ranges::any_of(advice.trials, [&](const ToggleTrial& trial) { return is_doubtful(advice, trial); })) {
    notes = fmt::format("A gain marked ? is smaller than the model's mean error on ratios, {}.",
                        percent_text(advice.ratio_error));
  }
  std::string text = terminal_grid(advice_grid(advice)) + (notes.empty() ? "" : wrapped(notes));
  for (const InapplicableToggle& toggle : advice.inapplicable) {
    text += wrapped(terminal_safe(fmt::format("Refused with {}: {}", toggle.settings.front(), toggle.reason)));
  }
  return text;
}

}  // namespace cubesim
