#include "models/input/slips.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "models/input/text.h"

namespace cubesim {
namespace {

std::optional<Lookalike> as_lookalike(int point, std::string_view bytes) {
  static const std::map<int, std::pair<std::string_view, char>> kNamed{{U'：', {"a full-width colon", ':'}},
                                                                       {U'，', {"a full-width comma", ','}},
                                                                       {U'；', {"a full-width semicolon", ';'}},
                                                                       {U'、', {"a Chinese comma", ','}},
                                                                       {U'。', {"a Chinese full stop", '.'}},
                                                                       {U'【', {"a Chinese bracket", '['}},
                                                                       {U'】', {"a Chinese bracket", ']'}},
                                                                       {U'“', {"a curly quote", '"'}},
                                                                       {U'”', {"a curly quote", '"'}},
                                                                       {U'‘', {"a curly quote", '\''}},
                                                                       {U'’', {"a curly quote", '\''}},
                                                                       {U'–', {"a dash", '-'}},
                                                                       {U'—', {"a dash", '-'}},
                                                                       {U'−', {"a minus sign", '-'}}};
  const auto shown = [&](std::string_view name, char ascii) {
    return Lookalike{fmt::format("{} '{}' (U+{:04X})", name, bytes, point),
                     fmt::format("Type '{}' in its place", ascii)};
  };
  if (const auto named = kNamed.find(point); named != kNamed.end())
    return shown(named->second.first, named->second.second);
  if (point >= 0xFF01 && point <= 0xFF5E) return shown("a full-width", static_cast<char>(point - 0xFF01 + '!'));
  if (point > ' ' && utf8proc_category(point) == UTF8PROC_CATEGORY_ZS) {
    return Lookalike{fmt::format("a {} space (U+{:04X})", point == 0x3000 ? "full-width" : "special", point),
                     "Type an ordinary space in its place"};
  }
  if (utf8proc_category(point) != UTF8PROC_CATEGORY_CF) return std::nullopt;
  return Lookalike{fmt::format("an invisible character (U+{:04X})", point), "Delete it"};
}

}  // namespace

std::optional<Lookalike> find_lookalike(std::string_view text) {
  std::optional<Lookalike> found;
  std::optional<Lookalike> after_prose;  // Counts only if ASCII follows.
  bool in_prose = false;
  for_each_code_point(text, [&](int point, std::string_view bytes) {
    if (found) return;
    if (point < 0x80 && std::isalnum(point) != 0) found = after_prose;
    after_prose = as_lookalike(point, bytes);
    if (!after_prose) in_prose = point >= 0x80;
    if (after_prose && !in_prose) found = after_prose;
  });
  return found;
}

bool may_group_thousands(std::string_view text, std::size_t at) {
  if (at < 2 || at >= text.size() || text[at - 1] != ',' || std::isdigit(static_cast<unsigned char>(text[at - 2])) == 0)
    return false;
  if (std::min(text.find_first_not_of("0123456789", at), text.size()) != at + 3) return false;
  // [128, 1,536] too, where the other commas have a space.
  const std::string_view before = text.substr(0, at - 2);
  return text[at] == '0' || before.ends_with(", ") || (before.ends_with('[') && text.substr(at + 3).starts_with(", "));
}

// A warning is worded as an error is.
std::string thousands_warning(const Location& where, const std::string& read_as) {
  return InputError(where, "", "a comma separates values, so this was read as " + printable(read_as, ""),
                    "If it groups thousands, leave it out: 1024")
      .what();
}

std::string encoding_warning(const Location& where) {
  return InputError(where, "", "this text is not UTF-8, but perhaps GBK, and comes out garbled", "Save it as UTF-8")
      .what();
}

}  // namespace cubesim
