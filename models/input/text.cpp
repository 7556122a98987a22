#include "models/input/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "models/input/limits.h"
#include "models/input/slips.h"
#include "models/input/spelling.h"
#include "models/input/utf8_decoder.h"

namespace cubesim {
namespace {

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
  std::string text = Utf8Decoder(bytes).decode(bytes);
  // Files joined with cat have marks in the middle, and text pasted from a web page has no-break spaces.
  boost::replace_all(text, "\uFEFF", "");
  boost::replace_all(text, "\u00A0", " ");
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  if (text.ends_with('\x1A')) text.pop_back();  // DOS's end of file.
  const auto control = std::ranges::find_if(text, [](unsigned char byte) { return byte < '\t'; });
  if (control != text.end()) {
    throw InputError({file_name, 1 + static_cast<int>(std::count(text.begin(), control, '\n'))}, "",
                     "this is binary data, not text", "Give a text file, in UTF-8 or UTF-16");
  }
  return text;
}

void for_each_code_point(std::string_view text, const std::function<void(int, std::string_view)>& visit) {
  while (!text.empty()) {
    std::int32_t point = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &point);
    visit(size > 0 ? point : 0xFFFD, size > 0 ? text.substr(0, size) : "\uFFFD");
    text.remove_prefix(size > 0 ? size : 1);
  }
}

std::string repaired_utf8(std::string_view text) {
  std::string valid;
  for_each_code_point(text, [&](int /*point*/, std::string_view bytes) { valid += bytes; });
  return valid;
}

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  for_each_code_point(text, [&](int point, std::string_view bytes) {
    if (utf8proc_category(point) == UTF8PROC_CATEGORY_CC && kept.find(bytes) == std::string_view::npos) {
      shown += fmt::format("\\x{:02x}", point);
    } else if ((point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069)) {
      shown += fmt::format("\\u{:04x}", point);
    } else {
      shown += bytes;
    }
  });
  return shown;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_code_point(text, [&](int point, std::string_view /*bytes*/) { width += utf8proc_charwidth(point); });
  return width;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  const std::string_view start = text.substr(0, std::min(kLongest, text.find('\n')));
  const std::optional<Lookalike> lookalike = find_lookalike(text.substr(0, text.find('\n')));
  return "'" + printable(start) + (start.size() < text.size() ? "...'" : "'") +
         (lookalike ? " (with " + lookalike->name + ")" : "");
}

}  // namespace cubesim
