// Numbers as people type them: 8192, 8_192, 8192.0, 1e3, 0x2000. A leading zero never means octal.
#pragma once

#include <optional>
#include <string_view>

namespace cubesim {

// Empty unless the whole text is one finite number.
std::optional<double> parse_number(std::string_view text);

}  // namespace cubesim
