#include "models/input/numbers.h"

#include <charconv>
#include <cmath>
#include <string>

#include "models/input/spelling.h"

namespace cubesim {

std::optional<double> parse_number(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos || text[first] == '_') return std::nullopt;
  std::string digits = lower_case(text.substr(first, text.find_last_not_of(" \t") + 1 - first));
  std::erase(digits, '_');
  const bool hexadecimal = digits.starts_with("0x");
  const std::size_t prefix = hexadecimal ? 2 : static_cast<std::size_t>(digits.starts_with('+'));
  if (prefix > 0 && digits[prefix] == '-') return std::nullopt;
  const char* end = digits.data() + digits.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(digits.data() + prefix, end, value,
                                             hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  return value + 0.0;  // Turns -0 into 0.
}

}  // namespace cubesim
