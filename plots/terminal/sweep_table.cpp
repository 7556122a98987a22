#include "plots/terminal/sweep_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "plots/figures.h"
#include "plots/text/grid.h"
#include "plots/text/safe_text.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

constexpr std::size_t kBriefSweepRows = 40;
constexpr std::size_t kFastestSweepRows = 10;
constexpr std::size_t kShownSweepWarnings = 5;

struct SweepColumn {
  const char* title;
  std::string_view key;
};

constexpr std::array<SweepColumn, 4> kSweepColumns{{{"time", "task_duration_us"},
                                                    {"cube", "cube_utilization_pct"},
                                                    {"HBM", "hbm_bw_usage_pct"},
                                                    {"L2 hits", "l2_hit_rate"}}};

Grid sweep_grid(const Sweep& sweep, const std::vector<const SweepRow*>& rows) {
  const bool named =
      std::ranges::any_of(sweep.rows, [&](const SweepRow& row) { return row.name != sweep.rows[0].name; });
  Grid grid{{{"point", Align::kRight}}};
  if (named) grid.columns.push_back({"scenario"});
  for (const SweepAxis& axis : sweep.axes) grid.columns.push_back({axis.key, Align::kRight});
  for (const SweepColumn& column : kSweepColumns) grid.columns.push_back({column.title, Align::kRight});
  grid.columns.insert(grid.columns.end(), {{"conflicts", Align::kRight}, {"bound"}});
  for (const SweepRow* row : rows) {
    std::vector<std::string>& cells = grid.rows.emplace_back(1, std::to_string(row->point));
    if (named) cells.push_back(row->name);
    cells.insert(cells.end(), row->values.begin(), row->values.end());
    const std::optional<Summary>& summary = row->run.summary;
    for (const SweepColumn& column : kSweepColumns) {
      cells.push_back(summary ? to_text(Figure{column.key, (*summary)[column.key]}) : "-");
    }
    cells.push_back(summary ? to_text(Microseconds{worst_conflict_stall(*summary)}) : "-");
    cells.push_back(summary ? summary->bound : row->run.reason);
  }
  return grid;
}

double sweep_row_time(const SweepRow* row) { return row->run.summary.value()["task_duration_us"]; }

}  // namespace

std::string sweep_text(const Sweep& sweep, bool brief) {
  std::vector<const SweepRow*> shown;
  std::vector<const SweepRow*> by_time;
  for (const SweepRow& row : sweep.rows) {
    shown.push_back(&row);
    if (row.run.summary) by_time.push_back(&row);
  }
  std::ranges::stable_sort(by_time, {}, sweep_row_time);
  std::string verdict = fmt::format("{} of {} points ran.", by_time.size(), shown.size());
  if (brief && shown.size() > kBriefSweepRows) {
    if (!by_time.empty()) shown = by_time;
    shown.resize(std::min(shown.size(), kFastestSweepRows));
    verdict += by_time.empty() ? " These are the first." : " These are the fastest.";
  } else if (by_time.size() > 1) {
    verdict += fmt::format(" The fastest is point {}.", by_time.front()->point);
  }
  return terminal_grid(sweep_grid(sweep, shown)) + wrapped(verdict);
}

std::vector<std::string> sweep_warnings(const Sweep& sweep) {
  std::map<std::string, std::size_t> counts;
  for (const SweepRow& row : sweep.rows) {
    for (const std::string& warning : row.run.warnings) ++counts[warning];
  }
  std::vector<std::string> lines;
  for (const auto& [warning, count] : counts) {
    if (lines.size() == kShownSweepWarnings) {
      lines.emplace_back("There are more; --csv and --json have them all.");
      break;
    }
    lines.push_back(fmt::format("At {} of {} points: {}", count, sweep.rows.size(), warning));
  }
  return lines;
}

}  // namespace cubesim
