#include "models/profile/columns.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <cmath>
#include <map>

#include "models/input/numbers.h"
#include "models/input/spelling.h"

namespace cubesim::profile {
namespace {

std::string letters_and_digits(std::string_view title) {
  std::string text = lower_case(title);
  for (const char* micro : {"\u00B5", "\u03BC"}) boost::replace_all(text, micro, "u");
  std::erase_if(text, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return text;
}

std::optional<Column> column_titled(std::string_view title) {
  static const std::map<std::string, Column, std::less<>> kTitles{{"opname", Column::kName},
                                                                  {"name", Column::kName},
                                                                  {"optype", Column::kType},
                                                                  {"type", Column::kType},
                                                                  {"blockdim", Column::kBlocks},
                                                                  {"blocknum", Column::kBlocks},
                                                                  {"hf32eligible", Column::kHf32},
                                                                  {"inputshapes", Column::kInputShapes},
                                                                  {"inputdatatypes", Column::kInputTypes},
                                                                  {"inputformats", Column::kInputFormats},
                                                                  {"outputshapes", Column::kOutputShapes},
                                                                  {"outputdatatypes", Column::kOutputTypes},
                                                                  {"outputformats", Column::kOutputFormats},
                                                                  {"totalcycles", Column::kCycles},
                                                                  {"taskdurationus", Column::kDuration},
                                                                  {"durationus", Column::kDuration},
                                                                  {"aicoretimeus", Column::kCoreTime},
                                                                  {"mactimeus", Column::kMacTime},
                                                                  {"scalartimeus", Column::kScalarTime},
                                                                  {"mte1timeus", Column::kMte1Time},
                                                                  {"mte2timeus", Column::kMte2Time},
                                                                  {"fixpipetimeus", Column::kFixpipeTime},
                                                                  {"starttimeus", Column::kStart},
                                                                  {"taskstarttimeus", Column::kStart},
                                                                  {"streamid", Column::kStream},
                                                                  {"tasktype", Column::kCoreKind},
                                                                  {"acceleratorcore", Column::kCoreKind}};
  const std::string key = letters_and_digits(title);
  auto entry = kTitles.find(key);
  // Chips without separate AICs and AIVs leave out the prefix.
  if (entry == kTitles.end() && key.starts_with("aic")) entry = kTitles.find(std::string_view(key).substr(3));
  return entry == kTitles.end() ? std::nullopt : std::optional(entry->second);
}

std::string with_decimal_point(std::string number, char delimiter) {
  for (const char* gap : {" ", "'", "\u00A0", "\u202F"}) boost::replace_all(number, gap, "");
  const std::size_t comma = number.rfind(',');
  if (comma == std::string::npos) return number;
  const std::size_t point = number.rfind('.');
  if ((point != std::string::npos && point > comma) || number.find(',') != comma) {
    std::erase(number, ',');
    return number;
  }
  if (delimiter == ',' && point == std::string::npos && number.size() - comma == 4 && comma <= 3 && number[0] != '0') {
    throw UnusableRow(
        "in a number such as 1,234 the comma may be a decimal one or not; save the file with decimal points");
  }
  std::erase(number, '.');
  std::replace(number.begin(), number.end(), ',', '.');
  return number;
}

}  // namespace

Columns::Columns(Cells header, char delimiter) : width_(header.size()), delimiter_(delimiter) {
  for (std::size_t position = 0; position < header.size(); ++position) {
    const std::optional<Column> column = column_titled(header[position]);
    if (column && !has(*column)) positions_[*column] = position;
  }
}

bool Columns::fits(Cells row) const {
  const Cells extra = row.subspan(std::min(width_, row.size()));
  return std::all_of(extra.begin(), extra.end(), [](const std::string& cell) { return cell.empty(); });
}

std::string_view Columns::text(Cells row, Column column) const {
  const std::size_t position = positions_[column].value_or(row.size());
  if (position >= row.size()) return {};
  const std::string_view cell = trimmed(row[position], "\"' \t");
  return cell == "N/A" || cell == "n/a" || cell == "NA" || cell == "#N/A" ? std::string_view{} : cell;
}

std::optional<double> Columns::number(Cells row, Column column) const {
  constexpr double kLargest = 1e15;
  const std::string_view cell = text(row, column);
  if (cell.empty()) return std::nullopt;
  const std::optional<double> value = parse_number(with_decimal_point(std::string(cell), delimiter_));
  return value && *value >= 0 && *value < kLargest ? value : std::nullopt;
}

std::optional<long double> Columns::start(Cells row) const { return parse_long_decimal(text(row, Column::kStart)); }

bool is_single_kernel_header(Cells header) {
  return std::any_of(header.begin(), header.end(), [](const std::string& title) {
    const std::string key = letters_and_digits(title);
    return key == "subblockid" || key == "ratedfreq";
  });
}

}  // namespace cubesim::profile
