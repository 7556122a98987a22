#include "plots/terminal/headroom_table.h"

#include <fmt/format.h>

#include "plots/text/safe_text.h"
#include "plots/text/table.h"
#include "plots/text/verdict.h"
#include "plots/units_text.h"

namespace cubesim {

std::string headroom_text(const HeadroomRanking& ranking, Microseconds profile_time) {
  if (ranking.rows.empty()) return "";
  Table table({{"Operator"},
               {"Launches", Align::kRight},
               {"Measured", Align::kRight},
               {"Simulated", Align::kRight},
               {"Floor", Align::kRight},
               {"Set by"},
               {"Could win", Align::kRight},
               {"Of profile", Align::kRight}});
  Microseconds total;
  for (const Headroom& row : ranking.rows) {
    const Microseconds won = row.won_at(row.floor);
    total += won;
    table.add_row({row.name, std::to_string(row.launches), to_text(row.measured), to_text(row.simulated),
                   to_text(row.floor), row.floor_limit, to_text(won), percent_text(ratio(won, profile_time))});
  }
  std::string text =
      table.text(2) + fmt::format(
                          "\nAt most {} could be won, {} of the profile's {}: the launches times the gap to the floor\n"
                          "that the chip's peaks allow. Simulated is with cubesim's own choices and a cold L2.\n",
                          to_text(total), percent_text(ratio(total, profile_time)), to_text(profile_time));
  for (const Headroom& row : ranking.rows) {
    const std::string doubt = measurement_doubt(row.measured, row.simulated);
    if (!doubt.empty()) text += wrapped(terminal_safe(row.name + ": " + doubt));
  }
  if (ranking.unranked == 0) return text;
  return text + fmt::format("Not ranked: {} more, which take {} together. --top raises the number.\n", ranking.unranked,
                            to_text(ranking.unranked_time));
}

}  // namespace cubesim
