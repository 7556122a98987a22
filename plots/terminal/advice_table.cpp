#include "plots/terminal/advice_table.h"

#include <fmt/format.h>

#include <vector>

#include "plots/text/advice_text.h"
#include "plots/text/safe_text.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

constexpr std::size_t kChangesShown = 6;

std::string advice_row(double gain, bool is_a_tie, Microseconds time, const std::string& what) {
  return terminal_safe(
             fmt::format("  {:>7}{} {:>12}  {}", change_text(gain), is_a_tie ? '?' : ' ', to_text(time), what)) +
         '\n';
}

}  // namespace

std::string advice_text(const Advice& advice, bool details) {
  std::string text = fmt::format("  {:>7}  {:>12}  What to change\n", "gain", "time");
  std::size_t shown = 0;
  bool has_a_tie = false;
  for (const ToggleTrial& trial : advice.trials) {
    if (!details && (!shows_a_gain(trial) || shown == kChangesShown)) break;
    const bool is_a_tie = trial.gain > 0 && trial.is_a_tie();
    text += advice_row(trial.gain, is_a_tie, trial.duration,
                       fmt::format("{} (then bound by {})", trial.meaning, trial.bound));
    text += fmt::format("{:27}{}\n", "", terminal_safe(pasteable_flags(trial.settings)));
    has_a_tie |= is_a_tie;
    ++shown;
  }
  text += advice_row(1 - ratio(advice.floor, advice.duration), false, advice.floor,
                     fmt::format("Nothing can beat this: the {}'s peak", advice.floor_limit));
  std::string notes;
  if (advice.trials.empty()) {
    notes = "No change that cubesim tries applies to this scenario. ";
  } else if (!shows_a_gain(advice.trials.front())) {
    notes = "None of the changes makes this kernel faster. ";
  }
  if (has_a_tie) notes += "A gain marked ? is a tie: it is inside the model's noise. ";
  if (const std::size_t hidden = advice.trials.size() + advice.inapplicable.size() - shown; !details && hidden > 0)
    notes += fmt::format("--details lists {} more that {} tried.", hidden, hidden == 1 ? "was" : "were");
  if (!notes.empty()) text += '\n' + wrapped(notes);
  for (const InapplicableToggle& toggle : details ? advice.inapplicable : std::vector<InapplicableToggle>{})
    text += wrapped(terminal_safe(fmt::format("Refused with {}: {}", toggle.settings.front(), toggle.reason)));
  return text;
}

}  // namespace cubesim
