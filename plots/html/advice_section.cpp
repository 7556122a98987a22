#include "plots/html/advice_section.h"

#include <fmt/format.h>

#include <algorithm>

#include "plots/text/advice_text.h"
#include "plots/units_text.h"

namespace cubesim::html {
namespace {

Suggestion suggestion_of(const ToggleTrial& trial) {
  const bool doubtful = trial.is_a_tie();
  std::string outcome = fmt::format("{}, bound by {}", to_text(trial.duration), trial.bound);
  if (doubtful) outcome += fmt::format("; a tie, as the model's noise is {}", percent_text(trial.noise));
  return {change_text(trial.gain), trial.meaning, outcome, pasteable_flags(trial.settings), doubtful};
}

void add_fruitless_changes(Page& page, const Advice& advice) {
  std::vector<TableRow> no_gain;
  for (const ToggleTrial& trial : advice.trials) {
    if (shows_a_gain(trial)) continue;
    no_gain.push_back(
        {{trial.meaning, change_text(trial.gain), to_text(trial.duration), pasteable_flags(trial.settings)}});
  }
  std::vector<TableRow> refused;
  for (const InapplicableToggle& toggle : advice.inapplicable) {
    refused.push_back({{pasteable_flags(toggle.settings), toggle.reason}});
  }
  if (no_gain.empty() && refused.empty()) return;
  page.begin_details(fmt::format("Tried in vain ({})", no_gain.size() + refused.size()));
  page.add_table({{"no gain"}, {"gain", Align::kRight}, {"time", Align::kRight}, {"flags"}}, no_gain);
  page.add_table({{"refused"}, {"reason"}}, refused);
  page.end_details();
}

}  // namespace

void add_advice(Page& page, const Advice* advice) {
  page.begin_card("What to change");
  if (advice == nullptr) {
    page.add_paragraph("Run again with --advise to simulate each change that applies, and see here what it gains.");
    page.end_card();
    return;
  }
  std::vector<Suggestion> suggestions;
  for (const ToggleTrial& trial : advice->trials) {
    if (shows_a_gain(trial)) suggestions.push_back(suggestion_of(trial));
  }
  if (suggestions.empty()) {
    page.add_paragraph(advice->trials.empty() ? "None of the changes that cubesim tries applies to this scenario."
                                              : "None of the changes that were tried makes this kernel faster.");
  }
  page.add_suggestions(suggestions);
  page.add_paragraph(
      fmt::format("Gains are shares of {}, and do not add up. The chip's {} peak allows {} at best ({}).",
                  to_text(advice->duration), advice->floor_limit, to_text(advice->floor),
                  change_text(1 - ratio(advice->floor, advice->duration))),
      Emphasis::kAside);
  add_fruitless_changes(page, *advice);
  page.end_card();
}

std::string gain_caveat(const Result& baseline) {
  return fmt::format(
      "A gain is a prediction. On published pairs of kernels that the fit had not seen, half of the model's ratios are "
      "off by more than {}. Confirm it on a device.",
      percent_text(baseline.error_scale.of_ratio));
}

}  // namespace cubesim::html
