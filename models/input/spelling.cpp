#include "models/input/spelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace cubesim {
namespace {

// Insertions, deletions, substitutions and swaps of neighbours each count one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

bool is_near_miss(const std::string& typed, const std::string& name, std::size_t distance) {
  const std::size_t shorter = std::min(typed.size(), name.size());
  if (distance < shorter && distance <= std::max<std::size_t>(1, (name.size() + 1) / 3)) return true;
  if (shorter >= 2 && name.starts_with(typed)) return true;
  return shorter >= 3 && (name.find(typed) != std::string::npos || typed.find(name) != std::string::npos);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string folded(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return plain;
}

std::optional<std::string_view> nearest_spelling(std::string_view word, const Names& candidates) {
  constexpr std::size_t kLongestWord = 100;
  const std::string typed = folded(word.substr(0, kLongestWord));
  std::optional<std::string_view> nearest;
  std::size_t least = std::string::npos;
  for (const std::string_view candidate : candidates) {
    const std::string name = folded(candidate);
    const std::size_t distance = edit_distance(typed, name);
    if (distance < least && is_near_miss(typed, name, distance)) {
      nearest = candidate;
      least = distance;
    }
  }
  return nearest;
}

std::string spelling_remedy(std::string_view word, const Names& candidates) {
  if (const auto nearest = nearest_spelling(word, candidates)) return "Did you mean " + std::string(*nearest) + "?";
  if (candidates.empty()) return "";
  constexpr std::size_t kMostListed = 16;
  if (candidates.size() <= kMostListed) return "Use " + listed(candidates);
  Names some(candidates.begin(), candidates.begin() + kMostListed);
  const std::string rest = "one of " + std::to_string(candidates.size() - kMostListed) + " more";
  some.emplace_back(rest);
  return "Use " + listed(some);
}

std::string listed(const Names& names, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 < names.size() ? ", " : " " + std::string(conjunction) + " ";
    text += names[i];
  }
  return text;
}

}  // namespace cubesim
