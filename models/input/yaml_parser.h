// From YAML or JSON text to trees, with aliases and merge keys expanded. Both functions throw InputError.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/input/node.h"

namespace cubesim {

// The documents of a file in any usual encoding, without the empty ones.
std::vector<Node> parse_yaml(std::string_view bytes, const std::string& file_name);

// One value from the command line. Its nodes have `flag` as their file, and no line.
Node parse_yaml_value(std::string_view text, const std::string& flag);

[[noreturn]] void refuse_duplicate_key(const Node& first, const Node& second);

}  // namespace cubesim
