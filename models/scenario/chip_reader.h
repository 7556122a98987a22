// Reading the value of `chip:`, which is a built-in name, the path of a chip file, or a what-if chip.
#pragma once

#include <string>

#include "models/input/field.h"
#include "models/operators/platform.h"

namespace cubesim {

// A path is relative to the file that holds the field. Both throw InputError.
Platform read_chip(const Field& field);
Platform read_chip(const std::string& name_or_path);

// As builtin_chip(), with the software of its architecture.
Platform builtin_platform(std::string_view name);

// The start of a new chip. Its base is only what a written scenario gives its differences from.
Platform architecture_platform(const std::string& architecture);

std::string retirement_notice(const RetiredParameter& retired);

// All that a chip file or a what-if chip may have.
const Names& chip_keys();

// What a what-if chip is called unless it has a `name`.
std::string what_if_name(const std::string& base);

}  // namespace cubesim
