#include "plots/terminal/import_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/scenario/steps/steps.h"
#include "plots/text/safe_text.h"
#include "plots/text/table.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

std::string reason_for(const OtherLaunches& other) {
  constexpr std::size_t kLongestReason = 70;
  if (other.kind == OtherLaunches::Kind::kCommunication) return "communication";
  if (other.kind == OtherLaunches::Kind::kWithoutShapes) return "no shapes";
  if (other.reason.empty()) return "no such operator in cubesim";
  return other.reason.size() <= kLongestReason
             ? other.reason
             : other.reason.substr(0, other.reason.rfind(' ', kLongestReason)) + " ...";
}

}  // namespace

std::string other_launches_text(const OtherTypes& others, Microseconds profile_time, std::size_t most_rows) {
  if (others.empty() || most_rows == 0) return "";
  std::vector<std::pair<std::string, OtherLaunches>> rows(others.begin(), others.end());
  std::ranges::stable_sort(rows, std::greater{}, [](const auto& row) { return row.second.time; });
  Table table({{"Not simulated"},
               {"Launches", Align::kRight},
               {"Time", Align::kRight},
               {"Of profile", Align::kRight},
               {"Why"}});
  const auto add = [&](const std::string& type, const OtherLaunches& other, const std::string& reason) {
    table.add_row({type, std::to_string(other.launches), to_text(other.time),
                   percent_text(ratio(other.time, profile_time)), reason});
  };
  OtherLaunches rest;
  Microseconds without_shapes;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto& [type, other] = rows[row];
    if (other.kind == OtherLaunches::Kind::kWithoutShapes) without_shapes += other.time;
    if (row < most_rows) {
      add(type, other, reason_for(other));
    } else {
      rest.launches += other.launches;
      rest.time += other.time;
    }
  }
  if (rest.launches > 0) add(fmt::format("{} more types", rows.size() - most_rows), rest, "");
  constexpr double kShareWorthAHint = 0.01;
  if (ratio(without_shapes, profile_time) < kShareWorthAHint) return table.text(2);
  return table.text(2) +
         "\nA kernel that is launched directly has no shapes in any profile. Simulate it from its `source`.\n";
}

std::string imported_steps_text(const ImportedSteps& made, const OtherTypes& others, Microseconds profile_time) {
  const auto share = [&](Microseconds time) {
    return fmt::format("{}, {} of the tasks' time", to_text(time), percent_text(ratio(time, profile_time)));
  };
  const std::size_t steps = steps_of(*made.scenario.workload)->steps.size();
  std::string text = wrapped(fmt::format(
      "{} steps, whose tasks took {}. Simulated: {}, which are {} of the time outside communication. The others have "
      "fixed_us. Steps with an input that was inferred from shapes and types: {}.",
      steps, to_text(profile_time), made.simulated,
      percent_text(ratio(made.simulated_time, profile_time - made.communication)), made.linked));
  if (!others.empty()) text += '\n' + other_launches_text(others, profile_time, others.size());
  text += '\n' + wrapped(fmt::format("Communication is not simulated: {}.", share(made.communication)));
  text +=
      wrapped(made.overlap && made.idle
                  ? fmt::format("Overlapping streams are not simulated, and the list runs them in turn: {}. The chip "
                                "was also idle for {} between tasks, which the list leaves out.",
                                share(*made.overlap), to_text(*made.idle))
                  : "Overlapping streams are not simulated. The file has no start times to tell how much overlaps.");
  if (!made.assumptions.empty()) text += "\nAssumed, and noted in each step's measured.note:\n";
  for (const auto& [assumption, count] : made.assumptions)
    text += wrapped(terminal_safe(fmt::format("- {} step{}: {}", count, count == 1 ? "" : "s", assumption)), 2);
  return text;
}

}  // namespace cubesim
