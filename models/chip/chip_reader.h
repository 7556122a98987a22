// Reading the value of `chip:`, which is a built-in name, the path of a chip file, or a what-if chip.
#pragma once

#include <string>

#include "models/chip/chip.h"
#include "models/input/field.h"

namespace cubesim {

// A path is relative to the file that holds the field. Both throw InputError.
Chip read_chip(const Field& field);
Chip read_chip(const std::string& name_or_path);

// What a what-if chip is called unless it has a `name`.
std::string what_if_name(const std::string& base);

}  // namespace cubesim
