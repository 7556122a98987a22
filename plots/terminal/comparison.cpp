#include "plots/terminal/comparison.h"

#include <fmt/format.h>

#include <cmath>

#include "plots/figures.h"
#include "plots/text/comparison_rows.h"
#include "plots/text/explanation.h"
#include "plots/text/safe_text.h"
#include "plots/text/scenario_text.h"
#include "plots/text/step_rows.h"
#include "plots/text/table.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

constexpr std::size_t kComparisonIndent = 2;

std::string shared_facts_section(std::span<const Result> results) {
  Table table({{""}, {""}});
  for (const Fact& fact : shared_facts(results)) table.add_row({fact.label, fact.value});
  return table.text(kComparisonIndent);
}

std::string gain_cell(const Result& baseline, const Result& other) {
  const double gain = gain_over(baseline, other);
  return (std::abs(gain) < difference_noise(baseline, other) ? "tie, " : "") + change_text(gain);
}

std::string gains_section(std::span<const Result> results, const RunNames& names) {
  Table table(
      {{"#"}, {"Run"}, {"task duration", Align::kRight}, {"+-", Align::kRight}, {"gain", Align::kRight}, {"bound"}});
  for (std::size_t run = 0; run < results.size(); ++run) {
    const std::optional<double>& expected = results[run].expected_error;
    table.add_row({std::to_string(run + 1), names.own[run], to_text(results[run].duration()),
                   expected ? percent_text(*expected) : "unknown",
                   run == 0 ? "baseline" : gain_cell(results.front(), results[run]), results[run].summary.bound});
  }
  return table.text(kComparisonIndent);
}

std::vector<std::string> column_titles(const RunNames& names) {
  constexpr std::size_t kRoomForNames = 64;
  std::size_t width = 0;
  for (const std::string& name : names.own) width += display_width(name);
  std::vector<std::string> titles;
  for (const std::string& name : names.own)
    titles.push_back(width <= kRoomForNames ? name : fmt::format("#{}", titles.size() + 1));
  return titles;
}

std::string changes_section(std::span<const Result> results, const RunNames& names) {
  std::vector<Table::Column> columns{{"What changed"}};
  for (const std::string& title : column_titles(names)) columns.push_back({title, Align::kRight});
  Table table(columns);
  bool any = false;
  for (ComparisonRow& row : comparison_rows(results)) {
    if (!row.changed) continue;
    any = true;
    row.cells.insert(row.cells.begin(), row.key);
    table.add_row(row.cells);
  }
  return any ? table.text(kComparisonIndent) : wrapped("No figure changed.", kComparisonIndent);
}

}  // namespace

std::string comparison_text(std::span<const Result> results) {
  const RunNames names = run_names(results);
  std::string text =
      fmt::format("{}\n{}\n{}\n{}", names.shared.empty() ? "Comparison" : terminal_safe(names.shared),
                  shared_facts_section(results), gains_section(results, names),
                  terminal_grid(step_comparison_grid(results, column_titles(names))) + changes_section(results, names));
  for (std::size_t run = 1; run < results.size(); ++run) {
    text += '\n' + wrapped(difference_sentences(results.front(), results[run], terminal_safe(names.own[run])));
  }
  return text;
}

}  // namespace cubesim
