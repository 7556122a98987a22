// CSV text cut into rows by libcsv, as it arrives.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace cubesim::profile {

using Cells = std::span<const std::string>;

class CsvRows {
 public:
  // Gets each row that has a cell which is not blank, trimmed, with the line on which it starts.
  using Take = std::function<void(Cells, int line)>;

  CsvRows(char delimiter, std::string file_name, Take take);
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows();

  // Both throw InputError for a quote that is never closed, and pass on what `take` throws.
  void feed(std::string_view text);
  void finish();

 private:
  static void add_cell(void* text, std::size_t size, void* rows);
  static void end_row(int terminator, void* rows);
  void hand_over();
  [[noreturn]] void refuse_endless_row() const;

  std::unique_ptr<csv_parser> parser_;
  std::string file_name_;
  Take take_;
  std::vector<std::string> cells_;  // Reused from row to row.
  std::size_t count_ = 0;
  std::size_t row_bytes_ = 0;
  bool row_ended_ = false;
  bool after_return_ = false;
  int line_ = 1;
  int row_line_ = 1;
};

std::string_view trimmed(std::string_view text, std::string_view of = " \t\r\n");

}  // namespace cubesim::profile
