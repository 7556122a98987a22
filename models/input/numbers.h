// Numbers as people type them: 8192, 8_192, 8192.0, 1e3, 0x2000. A leading zero never means octal.
#pragma once

#include <optional>
#include <string_view>

namespace cubesim {

// Empty unless the whole text is one finite number.
std::optional<double> parse_number(std::string_view text);

// The whole text as C reads a number, whatever the locale. One that is too large is infinite.
std::optional<double> parse_c_number(std::string_view text);

// Digits and perhaps a point, for a time stamp that has more of them than a double holds.
std::optional<long double> parse_long_decimal(std::string_view text);

}  // namespace cubesim
