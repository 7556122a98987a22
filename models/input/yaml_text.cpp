#include "models/input/yaml_text.h"

#include <fmt/format.h>
#include <yaml-cpp/exceptions.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "models/input/slips.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

// JSON writes a character past U+FFFF as two escapes, such as \ud83d\ude80.
void join_surrogates(std::string& text) {
  constexpr std::size_t kPairSize = 12;
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; at += 2) {
    unsigned high = 0;
    unsigned low = 0;
    std::sscanf(text.substr(at, kPairSize).c_str(), "\\u%4x\\u%4x", &high, &low);
    if (high >> 10 != 0x36 || low >> 10 != 0x37) continue;
    text.replace(at, kPairSize, fmt::format("\\U{:08x}{}", 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF), kPadding));
  }
}

Location place_in(std::string_view text, const Location& start, std::size_t offset) {
  return {start.file, start.line * (1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n')))};
}

}  // namespace

std::string mended_yaml(const std::string& text) {
  std::string mended;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t indent = line.find_first_not_of(' ');
    const std::string_view rest = std::string_view(line).substr(std::min(line.find_first_not_of(" \t"), line.size()));
    if (rest.empty() && (indent == 0 || lines.eof())) {
      line.clear();
    } else if (rest.starts_with("//") || rest.starts_with("```") ||
               (indent < line.size() - rest.size() && (rest.empty() || rest.starts_with('#')))) {
      line.insert(indent, kPadding);
    }
    mended.append(line).append(lines.eof() ? "" : "\n");
  }
  if (mended.ends_with('\n')) mended += kPadding;  // Or yaml-cpp would let a quote that is never closed pass.
  const std::size_t first = mended.find_first_not_of(" \t\n");
  if (first != std::string::npos && (mended[first] == '{' || mended[first] == '[')) join_surrogates(mended);
  return mended;
}

void refuse_lookalike(std::string_view text, const Location& start, std::size_t from, std::size_t to) {
  for (std::size_t end = 0; from < std::min(to, text.size()); from = end) {
    end = std::min(text.find_first_of("\"#\n", from), text.size());
    if (const auto lookalike = find_lookalike(text.substr(from, end - from))) {
      throw InputError(place_in(text, start, from), "", "this line has " + lookalike->name, lookalike->remedy);
    }
    if (end < text.size() && text[end] != '\n')
      end = std::min(text.find(text[end] == '#' ? '\n' : '"', end + 1), text.size());
    ++end;
  }
}

void refuse_yaml(std::string_view text, const Location& start, const std::string& message, std::size_t at,
                 const ParserProgress& progress) {
  namespace yaml = YAML::ErrorMsg;
  const std::string_view before = text.substr(0, at);
  const auto place = [&](std::size_t offset) { return place_in(text, start, offset); };
  const std::size_t quote = before.find_first_of("'\"", progress.last_value);
  if ((message == yaml::EOF_IN_SCALAR || message == yaml::DOC_IN_SCALAR) && quote != std::string_view::npos) {
    throw InputError(place(before.rfind(text[quote])), "",
                     fmt::format("the {} that opens here is never closed", text[quote]), "Add the closing quote");
  }
  if (message == yaml::UNKNOWN_ANCHOR) {
    throw InputError(place(at), "", "this alias has no anchor", "Define the anchor above it, after the last ---");
  }
  refuse_lookalike(text, start, progress.last_value, text.find('\n', at));
  if (const Node* open = progress.open_bracket) {
    const std::string_view pair = open->kind == Node::Kind::kMap ? "{}" : "[]";
    if (std::ranges::count(text, pair[0]) > std::ranges::count(text, pair[1])) {
      throw InputError(open->where, "", fmt::format("the {} that opens here is never closed", pair[0]),
                       "Add the closing bracket");
    }
    throw InputError(place(at), "", "this is not valid YAML",
                     "Look for a missing comma or a bracket of the wrong kind");
  }
  const std::string_view line = text.substr(before.rfind('\n') + 1);
  if (line.find('\t') < line.find_first_not_of(" \t")) {
    throw InputError(place(at), "", "this line is indented with a tab, which YAML forbids", "Indent with spaces");
  }
  if (message == yaml::MAP_VALUE || message == yaml::END_OF_MAP) {
    throw InputError(
        place(at), "", "this is not valid YAML",
        "Check the indentation and the colons of this line and the one above, and quote text that holds a colon");
  }
  throw InputError(place(at), "", "this is not valid YAML (" + printable(message) + ")",
                   "Check its punctuation and indentation");
}

}  // namespace cubesim
