// Matching the names that people type, and suggesting the one they meant.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubesim {

using Names = std::vector<std::string_view>;

std::string lower_case(std::string_view text);
// In lower case and without '_', '-' and spaces, so that stepKa and step_ka are one name.
std::string folded(std::string_view name);

// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string_view> nearest_spelling(std::string_view word, const Names& candidates);
// A remedy for InputError: "Did you mean mdl?", or else "Use basic, norm or mdl".
std::string spelling_remedy(std::string_view word, const Names& candidates);
std::string listed(const Names& names, std::string_view conjunction = "or");  // "a, b or c"

}  // namespace cubesim
