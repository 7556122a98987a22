#include "plots/text/line_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "plots/units_text.h"

namespace cubesim {
namespace {

std::string short_place(const Location& place) {
  return fmt::format("{}:{}", std::filesystem::path(place.file).filename().string(), place.line);
}

std::string short_code(const std::string& code) {
  constexpr std::size_t kLongest = 44;
  std::string text = code.starts_with("AscendC::") ? code.substr(code.find(':') + 2) : code;
  return text.size() <= kLongest ? text : text.substr(0, kLongest - 3) + "...";
}

Cycles share_in(const LineCost& cost, Cause limit, Cause bound) {
  if (bound == Cause::kMessages) return cost.spent[Activity::kMessageWait];
  if (kPipeCauses[cost.pipe] != bound) return {};
  if (limit == Cause::kAddressConflict) return cost.spent[Activity::kConflictStall];
  return cost.time();
}

}  // namespace

std::string pipe_text(const LineCost& cost) {
  return fmt::format("{} {}", cost.kind == CoreKind::kAic ? "AIC" : "AIV", name_of(cost.pipe));
}

std::vector<LineRow> line_rows(const Result& result) {
  std::vector<LineRow> rows;
  for (const LineCost& cost : result.lines) {
    if (rows.empty() || rows.back().busiest->place.line != cost.place.line ||
        rows.back().busiest->place.file != cost.place.file)
      rows.push_back({&cost});
    LineRow& row = rows.back();
    if (std::pair(cost.time(), cost.waits()) > std::pair(row.busiest->time(), row.busiest->waits()))
      row.busiest = &cost;
    row.waits = std::max(row.waits, cost.waits());
  }
  return rows;
}

Grid costliest_lines(const Result& result, std::size_t most) {
  std::vector<LineRow> rows = line_rows(result);
  std::erase_if(rows, [&](const LineRow& row) { return row.busiest->time() < result.counters.task_duration / 200; });
  std::ranges::stable_sort(rows, std::greater(), [](const LineRow& row) { return row.busiest->time(); });
  rows.resize(std::min(most, rows.size()));
  const Gigahertz clock = result.scenario.chip.clock;
  Grid grid{{{"Line"}, {"pipe"}, {"time", Align::kRight}, {"stalled", Align::kRight}, {""}}};
  for (const LineRow& row : rows) {
    const LineCost& cost = *row.busiest;
    grid.rows.push_back({short_place(cost.place), pipe_text(cost), to_text(cost.time() / clock),
                         cost.stalls() > Cycles{} ? to_text(cost.stalls() / clock) : "", short_code(cost.code)});
  }
  return grid;
}

std::string line_sentence(const Result& result, Cause limit, Cause bound) {
  if (result.lines.empty()) return "";
  const auto share = [&](const LineCost& cost) { return share_in(cost, limit, bound); };
  const LineCost& worst = *std::ranges::max_element(result.lines, {}, share);
  if (share(worst) == Cycles{}) return "";
  return fmt::format(" The line with the most of {} is {}: {} on each core.",
                     limit == Cause::kAddressConflict ? "the conflicts" : pipe_text(worst) + "'s time",
                     short_place(worst.place), to_text(share(worst) / result.scenario.chip.clock));
}

}  // namespace cubesim
