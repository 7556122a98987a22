#include "models/input/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <memory>

#include "models/input/limits.h"
#include "models/input/spelling.h"

namespace cubesim {
namespace {

namespace utf = boost::locale::utf;

constexpr utf::code_point kReplacementCharacter = 0xFFFD;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// Calls `visit` with each code point. A unit that starts none counts as U+FFFD.
template <typename Unit, typename Visit>
void for_each_code_point(std::basic_string_view<Unit> units, Visit visit) {
  for (auto at = units.begin(); at != units.end();) {
    auto next = at;
    const utf::code_point point = utf::utf_traits<Unit>::decode(next, units.end());
    const bool valid = point != utf::illegal && point != utf::incomplete;
    visit(valid ? point : kReplacementCharacter);
    at = valid ? next : at + 1;
  }
}

void append_utf8(std::string& text, utf::code_point point) {
  utf::utf_traits<char>::encode(point, std::back_inserter(text));
}

template <typename Unit>
std::string wide_to_utf8(std::string_view bytes, bool big_endian) {
  std::basic_string<Unit> units(bytes.size() / sizeof(Unit), Unit{});
  for (std::size_t i = 0; i < units.size() * sizeof(Unit); ++i) {
    const std::size_t place = big_endian ? sizeof(Unit) - 1 - i % sizeof(Unit) : i % sizeof(Unit);
    units[i / sizeof(Unit)] |= static_cast<Unit>(std::uint32_t{static_cast<unsigned char>(bytes[i])} << (8 * place));
  }
  std::string text;
  for_each_code_point<Unit>(units, [&](utf::code_point point) { append_utf8(text, point); });
  return text;
}

// As YAML lays down: by the byte-order mark, or else by the zero bytes of a first character in ASCII.
std::string any_encoding_to_utf8(std::string_view bytes) {
  const auto zero = [&](std::size_t at) { return at < bytes.size() && bytes[at] == 0; };
  if (zero(0) && zero(1)) return wide_to_utf8<char32_t>(bytes, true);
  if (zero(2) && zero(3)) return wide_to_utf8<char32_t>(bytes, false);
  if (zero(0) || bytes.starts_with("\xFE\xFF")) return wide_to_utf8<char16_t>(bytes, true);
  if (zero(1) || bytes.starts_with("\xFF\xFE")) return wide_to_utf8<char16_t>(bytes, false);
  return repaired_utf8(bytes);
}

void replace_everywhere(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  if (done > 0) text = result.append(text, done);
}

std::string missing_file_remedy(const std::filesystem::path& path) {
  std::error_code ignored;
  std::vector<std::string> siblings;
  for (std::filesystem::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", ignored), end;
       entry != end; entry.increment(ignored)) {
    siblings.push_back(entry->path().filename());
  }
  std::ranges::sort(siblings);
  const auto nearest = nearest_spelling(path.filename().string(), {siblings.begin(), siblings.end()});
  if (!nearest || *nearest == path.filename().string()) return "Check the path";
  return "Did you mean " + (path.parent_path() / *nearest).string() + "?";
}

[[noreturn]] void refuse_unreadable(const std::string& path, int error) {
  throw InputError({display_name(path)}, "", "cannot read the file: " + lower_case(std::strerror(error)),
                   error == ENOENT ? missing_file_remedy(path) : "Check the path");
}

}  // namespace

std::string display_name(const std::string& path) { return path == "-" ? "stdin" : path; }

std::string read_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"),
                                                               &std::fclose);
  std::FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) refuse_unreadable(path, errno);
  const std::int64_t most_mib = limit_value(Limit::kFileMib);
  std::string bytes;
  std::array<char, 1 << 14> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file)) {
    if (static_cast<std::int64_t>(bytes.size() + count) > most_mib << 20) {
      refuse_over_limit(Limit::kFileMib, {display_name(path)}, "", "the file is too large");
    }
    bytes.append(chunk.data(), count);
  }
  if (std::ferror(file) != 0) refuse_unreadable(path, errno);
  return bytes;
}

std::string decode_text(std::string_view bytes, const std::string& file_name) {
  std::string text = any_encoding_to_utf8(bytes);
  // Files joined with cat have marks in the middle, and text pasted from a web page has no-break spaces.
  replace_everywhere(text, kByteOrderMark, "");
  replace_everywhere(text, kNoBreakSpace, " ");
  replace_everywhere(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  if (text.ends_with('\x1A')) text.pop_back();  // DOS's end of file.
  const auto control = std::ranges::find_if(text, [](unsigned char byte) { return byte < '\t'; });
  if (control != text.end()) {
    throw InputError({file_name, 1 + static_cast<int>(std::count(text.begin(), control, '\n'))}, "",
                     "this is binary data, not text", "Give a text file, in UTF-8 or UTF-16");
  }
  return text;
}

std::string repaired_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  std::string valid;
  for_each_code_point(text, [&](utf::code_point point) { append_utf8(valid, point); });
  return valid;
}

std::string printable(std::string_view text) {
  std::string shown;
  for_each_code_point(text, [&](utf::code_point point) {
    if ((point < 0x20 && point != '\n' && point != '\t') || (point >= 0x7F && point < 0xA0)) {
      shown += fmt::format("\\x{:02x}", point);
    } else {
      append_utf8(shown, point);
    }
  });
  return shown;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  const std::string_view start = text.substr(0, std::min(kLongest, text.find('\n')));
  return "'" + printable(start) + (start.size() < text.size() ? "...'" : "'");
}

}  // namespace cubesim
