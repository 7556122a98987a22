#include "models/operators/source/build/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace cubesim::ascendc {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return quoted_length(text);
  if (!is_word_letter(text[0])) return 1;
  std::size_t end = 0;
  while (end < text.size() && (is_word_letter(text[end]) || (is_digit(text[0]) && text[end] == '\''))) ++end;
  if (!text.substr(end - 1).starts_with("R\"")) return end;
  const std::string closer = fmt::format("){}\"", text.substr(end + 1, text.find('(') - end - 1));
  return std::min(text.find(closer), text.size()) + closer.size();
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_letter);
}

std::string line_marker(int line, std::string_view file) {
  std::string name;
  for (const char letter : file)
    name += letter == '\n' ? "\\n" : letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  return fmt::format("\n# {} \"{}\"\n", line, name);
}

Tokens tokens_of(std::string_view preprocessed, std::string_view kit_folder) {
  Tokens tokens;
  bool is_users = false;
  for (std::string_view rest = preprocessed; !rest.empty();) {
    std::size_t length = 1;
    if (rest[0] == '#' || !is_users) {
      length = std::min(rest.find('\n'), rest.size()) + 1;
      if (rest.starts_with("# ")) {
        std::istringstream marker{std::string(rest.substr(2, length - 2))};
        int line = 0;
        std::string file;
        std::string flags;
        std::getline(marker >> line >> std::quoted(file), flags);
        // A system header's macro has the flag 3 in a user's file too.
        const bool is_known = std::ranges::count(tokens.files, file) > 0;
        is_users = is_known ||
                   (flags.find('3') == std::string::npos && !file.starts_with(kit_folder) && file.starts_with('/'));
        if (is_users && !is_known) tokens.files.push_back(file);
      }
    } else if (static_cast<unsigned char>(rest[0]) > ' ') {
      length = token_length(rest);
      tokens.all.push_back(rest.substr(0, length));
    }
    rest.remove_prefix(std::min(length, rest.size()));
  }
  return tokens;
}

std::size_t Tokens::closing(std::size_t open) const {
  int depth = 0;
  for (std::size_t at = open; at < size(); ++at) {
    if (all[at] == "(" || all[at] == "{" || all[at] == "[") ++depth;
    if ((all[at] == ")" || all[at] == "}" || all[at] == "]") && --depth == 0) return at;
  }
  return size();
}

std::string Tokens::text(std::size_t first, std::size_t end) const {
  std::string joined;
  for (std::size_t at = first; at < std::min(end, size()); ++at)
    joined.append(at > first && all[at - 1].end() != all[at].begin() ? " " : "").append(all[at]);
  return joined;
}

}  // namespace cubesim::ascendc
