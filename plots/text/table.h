// A table with aligned columns, for the terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace cubesim {

enum class Align : std::uint8_t { kLeft, kRight };

// Titles and cells may be users' text: the table makes them safe.
class Table {
 public:
  struct Column {
    std::string title;  // A table whose titles are all empty has no header line.
    Align align = Align::kLeft;
  };

  explicit Table(const std::vector<Column>& columns);

  void add_row(std::vector<std::string> cells);  // Missing cells are blank, so no cells make a blank line.
  [[nodiscard]] std::string text(std::size_t indent = 0) const;

 private:
  std::vector<Align> aligns_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace cubesim
