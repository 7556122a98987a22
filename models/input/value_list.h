// Several YAML values in one word of a command line, as --vary and --toggle take them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubesim {

// Cuts at the commas outside brackets and quotes, and trims the pieces: "1, [2,3]" is "1" and "[2,3]".
std::vector<std::string> split_value_list(std::string_view text);

}  // namespace cubesim
