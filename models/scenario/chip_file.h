// Writing a chip as a file that `chip:` accepts.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "models/input/node.h"
#include "models/operators/platform.h"

namespace cubesim {

// The value of `chip:`. A chip file is written out as its differences from its base, so that a scenario stands alone.
Node chip_node(const Platform& chip);

// `base:`, then `key: value` for every fitted parameter and every one that differs from the base's.
std::string to_chip_file(const Platform& chip);

// Every parameter, with its meaning, origin, source and range.
std::string to_annotated_chip_file(const Platform& chip);

// The parameters whose values differ from those of the built-in chip `chip.base`.
std::vector<Parameter> changed_parameters(const Platform& chip);

}  // namespace cubesim
