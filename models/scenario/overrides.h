// Changing one key of a document, as --set, --toggle and --vary do.
#pragma once

#include <string>
#include <string_view>

#include "models/input/node.h"

namespace cubesim {

// `value` is YAML; null takes the key away. Throws InputError, naming `flag`.
void override_key(Node& document, std::string_view dotted_key, std::string_view value, const std::string& flag);

}  // namespace cubesim
