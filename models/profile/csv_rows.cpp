#include "models/profile/csv_rows.h"

#include <csv.h>

#include <algorithm>
#include <limits>

#include "models/base/errors.h"

namespace cubesim::profile {
namespace {

constexpr std::size_t kLongestRowBytes = 1 << 20;

}  // namespace

std::string_view trimmed(std::string_view text, std::string_view of) {
  text.remove_prefix(std::min(text.find_first_not_of(of), text.size()));
  return text.substr(0, text.find_last_not_of(of) + 1);
}

CsvRows::CsvRows(char delimiter, std::string file_name, Take take)
    : parser_(std::make_unique<csv_parser>()), file_name_(std::move(file_name)), take_(std::move(take)) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(delimiter));
  // A tab that separates cells must not count as padding.
  if (delimiter == '\t') csv_set_space_func(parser_.get(), [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
}

CsvRows::~CsvRows() { csv_free(parser_.get()); }

void CsvRows::add_cell(void* text, std::size_t size, void* rows) {
  auto& self = *static_cast<CsvRows*>(rows);
  if (self.count_ == self.cells_.size()) self.cells_.emplace_back();
  self.cells_[self.count_++] = trimmed({static_cast<const char*>(text), size});
}

void CsvRows::end_row(int /*terminator*/, void* rows) { static_cast<CsvRows*>(rows)->row_ended_ = true; }

// One line at a time, so that rows have their line numbers and no exception passes through the C library.
void CsvRows::feed(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find_first_of("\r\n"), text.size()) + 1);
    text.remove_prefix(line.size());
    row_bytes_ += line.size();
    if (row_bytes_ > kLongestRowBytes) refuse_endless_row();
    csv_parse(parser_.get(), line.data(), line.size(), add_cell, end_row, this);
    const bool ends_line = line.back() == '\r' || (line.back() == '\n' && !(after_return_ && line.size() == 1));
    if (ends_line && line_ < std::numeric_limits<int>::max()) ++line_;
    after_return_ = line.back() == '\r';
    if (row_ended_) hand_over();
  }
}

void CsvRows::finish() {
  feed("\n");
  if (row_bytes_ > 0) refuse_endless_row();
}

void CsvRows::hand_over() {
  const Cells cells(cells_.data(), count_);
  if (std::any_of(cells.begin(), cells.end(), [](const std::string& cell) { return !cell.empty(); }))
    take_(cells, row_line_);
  count_ = 0;
  row_bytes_ = 0;
  row_ended_ = false;
  row_line_ = line_;
}

void CsvRows::refuse_endless_row() const {
  throw InputError({file_name_, row_line_}, "", "this row never ends: a quote is not closed, or the file is cut short",
                   "Mend or delete the row");
}

}  // namespace cubesim::profile
