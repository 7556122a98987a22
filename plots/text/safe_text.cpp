#include "plots/text/safe_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <iterator>
#include <span>

#include "models/input/text.h"

namespace cubesim {
namespace {

using CodePoint = boost::locale::utf::code_point;
using Utf8 = boost::locale::utf::utf_traits<char>;

struct CodeRange {
  CodePoint first;
  CodePoint last;
};

constexpr std::array<CodeRange, 4> kSteeringCodes{{{0x00, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}}};
constexpr std::array<CodeRange, 3> kZeroWidthCodes{{{0x0300, 0x036F}, {0x200B, 0x200F}, {0xFE00, 0xFE0F}}};
// wcwidth() would make the output depend on the locale.
constexpr std::array<CodeRange, 9> kWideCodes{{{0x1100, 0x115F},
                                               {0x2E80, 0xA4CF},
                                               {0xAC00, 0xD7A3},
                                               {0xF900, 0xFAFF},
                                               {0xFE30, 0xFE6F},
                                               {0xFF00, 0xFF60},
                                               {0xFFE0, 0xFFE6},
                                               {0x1F300, 0x1FAFF},
                                               {0x20000, 0x3FFFD}}};

bool is_among(CodePoint code, std::span<const CodeRange> ranges) {
  return std::ranges::any_of(ranges, [code](CodeRange range) { return range.first <= code && code <= range.last; });
}

template <typename Visitor>
void for_each_code_point(std::string_view text, Visitor visit) {
  const std::string valid = repaired_utf8(text);
  for (auto at = valid.begin(); at != valid.end();) visit(Utf8::decode_valid(at));
}

}  // namespace

std::string terminal_safe(std::string_view text) {
  std::string safe;
  for_each_code_point(text, [&](CodePoint code) {
    if (is_among(code, kSteeringCodes)) {
      safe += code <= 0xFF ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    } else {
      Utf8::encode(code, std::back_inserter(safe));
    }
  });
  return safe;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_code_point(text, [&](CodePoint code) {
    if (!is_among(code, kZeroWidthCodes)) width += is_among(code, kWideCodes) ? 2 : 1;
  });
  return width;
}

std::string csv_cell(std::string_view text) {
  std::string cell = repaired_utf8(text);
  // Some spreadsheets skip blanks before they look for a formula.
  const std::size_t first = cell.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && cell.find_first_of("=+-@") == first) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for_each_code_point(text, [&](CodePoint code) {
    if (is_among(code, kSteeringCodes)) {
      quoted += fmt::format("\\u{:04x}", code);
      return;
    }
    if (code == '"' || code == '\\') quoted += '\\';
    Utf8::encode(code, std::back_inserter(quoted));
  });
  return quoted + '"';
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
