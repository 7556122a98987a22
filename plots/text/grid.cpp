#include "plots/text/grid.h"

#include <fmt/format.h>

#include "plots/text/safe_text.h"

namespace cubesim {
namespace {

std::string markdown_line(const std::vector<std::string>& cells) {
  constexpr std::string_view kMarkup = "\\`*[]<>|&~$";
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += ' ';
    for (const char letter : terminal_safe(cell)) {
      if (kMarkup.find(letter) != std::string_view::npos) line += '\\';
      line += letter;
    }
    line += " |";
  }
  return line + '\n';
}

}  // namespace

std::string terminal_grid(const Grid& grid) {
  if (grid.rows.empty()) return "";
  Table table(grid.columns);
  for (const std::vector<std::string>& row : grid.rows) table.add_row(row);
  return table.text(2) + '\n';
}

std::string markdown_grid(std::string_view name, const Grid& grid) {
  std::vector<std::string> titles;
  std::vector<std::string> rules;
  for (const Table::Column& column : grid.columns) {
    titles.push_back(column.title);
    rules.emplace_back(column.align == Align::kRight ? "--:" : "---");
  }
  std::string table = markdown_line(titles) + markdown_line(rules);
  for (const std::vector<std::string>& row : grid.rows) table += markdown_line(row);
  return fmt::format("<!-- begin {0} -->\n{1}<!-- end {0} -->\n\n", name, grid.rows.empty() ? "" : table);
}

}  // namespace cubesim
