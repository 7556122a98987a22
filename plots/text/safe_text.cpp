#include "plots/text/safe_text.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

namespace cubesim {

std::string terminal_safe(std::string_view text) { return printable(text, ""); }

std::string csv_cell(std::string_view text) {
  std::string cell = repaired_utf8(text);
  // Some spreadsheets skip blanks before they look for a formula.
  const std::size_t first = cell.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && cell.find_first_of("=+-@") == first) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  return '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string wrapped(std::string_view paragraph, std::size_t indent, std::size_t width) {
  std::string text(indent, ' ');
  std::size_t column = indent;
  while (!paragraph.empty()) {
    const std::string_view word = paragraph.substr(0, paragraph.find(' '));
    paragraph.remove_prefix(std::min(paragraph.size(), word.size() + 1));
    if (column > indent && column + 1 + display_width(word) > width) {
      text += '\n' + std::string(indent, ' ');
      column = indent;
    } else if (column > indent) {
      text += ' ';
      ++column;
    }
    text += word;
    column += display_width(word);
  }
  return text + '\n';
}

}  // namespace cubesim
