// Rows of text that can be shown in the terminal or in Markdown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plots/text/table.h"

namespace cubesim {

struct Grid {
  std::vector<Table::Column> columns;
  std::vector<std::vector<std::string>> rows;
};

// Indented, and followed by a blank line. Nothing for a grid without rows.
std::string terminal_grid(const Grid& grid);

// A table between the comments `<!-- begin NAME -->` and `<!-- end NAME -->`, by which a script can refresh it in a
// page.
std::string markdown_grid(std::string_view name, const Grid& grid);

}  // namespace cubesim
