#include "plots/csv/sweep_csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/input/numbers.h"
#include "models/reports/error_scale.h"
#include "plots/text/safe_text.h"

namespace cubesim {
namespace {

// Line by line, the files of several shards can be merged with `sort`.
std::string one_line_cell(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  return csv_cell(text);
}

std::string sweep_figure_cells(const std::optional<Summary>& summary) {
  std::string cells(summary ? 0 : summary_keys().size() + 1, ',');
  if (!summary) return cells;
  for (const Figure& figure : summary->figures) {
    cells += figure.whole ? fmt::format(",{:.0f}", figure.value) : fmt::format(",{}", figure.value);
  }
  return cells + ',' + summary->bound;
}

}  // namespace

void write_sweep_csv(std::ostream& out, const Sweep& sweep) {
  out << "point,name";
  for (const SweepAxis& axis : sweep.axes) out << ',' << one_line_cell(axis.key);
  for (const std::string_view key : summary_keys()) out << ',' << key;
  out << ",bound,error,warnings,expected_error_pct\n";
  for (const SweepRow& row : sweep.rows) {
    out << row.point << ',' << one_line_cell(row.name);
    for (const std::string& value : row.values) out << ',' << (parse_number(value) ? value : one_line_cell(value));
    std::string warnings;
    for (const std::string& warning : row.run.warnings) warnings += (warnings.empty() ? "" : " ") + warning;
    out << sweep_figure_cells(row.run.summary) << ',' << one_line_cell(row.run.reason) << ',' << one_line_cell(warnings)
        << ',' << (row.run.expected_error ? fmt::format("{}", expected_error_pct(*row.run.expected_error)) : "")
        << '\n';
  }
}

}  // namespace cubesim
