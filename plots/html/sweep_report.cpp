#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "plots/html/charts/sweep_charts.h"
#include "plots/html/page.h"
#include "plots/html/study_reports.h"
#include "plots/terminal/sweep_table.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

constexpr std::size_t kMostSweepTableRows = 200;

void add_fastest_points(html::Page& page, const Sweep& sweep, std::span<const SweepRow* const> fastest_first) {
  constexpr std::array<std::string_view, 3> kKeys{"task_duration_us", "cube_utilization_pct", "l2_hit_rate"};
  std::vector<Table::Column> columns{{"scenario"}};
  for (const SweepAxis& axis : sweep.axes) columns.push_back({axis.key, Align::kRight});
  for (const std::string_view key : kKeys) columns.push_back({std::string(key), Align::kRight});
  columns.push_back({"bound"});
  std::vector<html::TableRow> rows;
  for (const SweepRow* row : fastest_first.first(std::min(fastest_first.size(), kMostSweepTableRows))) {
    const Summary& summary = row->run.summary.value();
    std::vector<std::string> cells{row->name};
    cells.insert(cells.end(), row->values.begin(), row->values.end());
    for (const std::string_view key : kKeys) cells.push_back(to_text(Figure{key, summary[key]}));
    cells.push_back(summary.bound);
    rows.push_back({cells});
  }
  page.add_heading(rows.size() < fastest_first.size() ? fmt::format("The {} fastest points", rows.size())
                                                      : "The points, fastest first");
  page.add_sortable_table(columns, rows);
}

void add_counted_messages(html::Page& page, std::string_view heading, const std::map<std::string, int>& counts) {
  if (counts.empty()) return;
  std::vector<html::TableRow> rows;
  for (const auto& [message, count] : counts) {
    if (rows.size() < kMostSweepTableRows) rows.push_back({{std::to_string(count), message}});
  }
  page.add_heading(heading);
  page.add_table({{"points", Align::kRight}, {"message"}}, rows);
}

void add_fixed_keys(html::Page& page, const html::FixedKeys& fixed) {
  page.add_heading("What was held fixed");
  page.add_facts(fixed.shared);
  std::vector<html::TableRow> rows;
  for (const auto& [name, facts] : std::span(fixed.own).first(std::min(fixed.own.size(), kMostSweepTableRows))) {
    std::string keys;
    for (const Fact& fact : facts) keys += fmt::format("{}{}: {}", keys.empty() ? "" : "; ", fact.label, fact.value);
    rows.push_back({{name, keys}});
  }
  page.add_table({{"scenario"}, {"its own keys"}}, rows);
  page.add_paragraph("A key that is neither varied nor listed has its default, or is chosen anew for each point.",
                     html::Emphasis::kAside);
}

}  // namespace

std::string sweep_report(const Sweep& sweep, const ScenarioOfRow& scenario_of) {
  std::vector<const SweepRow*> ran;
  std::map<std::string, int> reasons;
  std::map<std::string, int> warnings;
  for (const SweepRow& row : sweep.rows) {
    if (row.run.summary) {
      ran.push_back(&row);
    } else {
      ++reasons[row.run.reason];
    }
    for (const std::string& warning : row.run.warnings) ++warnings[warning];
  }
  std::ranges::stable_sort(ran, {}, [](const SweepRow* row) { return html::duration_of(*row); });

  std::string keys;
  for (const SweepAxis& axis : sweep.axes) keys += (keys.empty() ? "" : ", ") + axis.key;
  html::Page page("sweep", "Sweep of " + keys);
  if (ran.empty()) {
    page.add_paragraph(fmt::format("None of the {} points ran.", sweep.rows.size()), html::Emphasis::kLead);
  } else {
    page.add_headlines({{"points that ran", fmt::format("{} of {}", ran.size(), sweep.rows.size())},
                        {"fastest", to_text(Microseconds{html::duration_of(*ran.front())})},
                        {"slowest", to_text(Microseconds{html::duration_of(*ran.back())})}});
    page.begin_card("What the sweep found");
    page.add_paragraph(fmt::format("The fastest point is {}.", html::point_text(sweep, *ran.front())),
                       html::Emphasis::kLead);
    for (const std::string& warning : sweep_warnings(sweep)) page.add_paragraph(warning, html::Emphasis::kWarning);
    page.end_card();
    add_fixed_keys(page, html::fixed_keys(ran, scenario_of));
    page.add_chart(html::sweep_curves_chart(sweep));
    page.add_chart(html::sweep_heat_map_chart(sweep));
    add_fastest_points(page, sweep, ran);
  }
  add_counted_messages(page, "Points that did not run", reasons);
  add_counted_messages(page, "All warnings", warnings);
  return std::move(page).finish();
}

}  // namespace cubesim
