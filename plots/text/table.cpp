#include "plots/text/table.h"

#include <algorithm>
#include <utility>

#include "plots/text/safe_text.h"

namespace cubesim {

Table::Table(const std::vector<Column>& columns) : widths_(columns.size()) {
  std::vector<std::string> titles;
  for (const Column& column : columns) {
    aligns_.push_back(column.align);
    titles.push_back(column.title);
  }
  if (!std::ranges::all_of(titles, &std::string::empty)) add_row(std::move(titles));
}

void Table::add_row(std::vector<std::string> cells) {
  cells.resize(widths_.size());
  for (std::size_t column = 0; column < cells.size(); ++column) {
    cells[column] = terminal_safe(cells[column]);
    widths_[column] = std::max(widths_[column], display_width(cells[column]));
  }
  rows_.push_back(std::move(cells));
}

std::string Table::text(std::size_t indent) const {
  std::string text;
  for (const std::vector<std::string>& cells : rows_) {
    std::string line(indent, ' ');
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string padding(widths_[column] - display_width(cells[column]), ' ');
      line += aligns_[column] == Align::kLeft ? cells[column] + padding : padding + cells[column];
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace cubesim
