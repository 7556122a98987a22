// Changing one key of a document, as --set, --toggle and --vary do.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/input/node.h"

namespace cubesim {

// `value` is YAML; null takes the key away. In a list of steps, steps.NAME.KEY is one step's, and NAME may be a
// pattern. A workload's key alone is that of `only_step`, or else of every step that has it. Throws InputError, naming
// `flag`.
void override_key(Node& document, std::string_view dotted_key, std::string_view value, const std::string& flag,
                  const std::optional<std::string>& only_step = {});

}  // namespace cubesim
