// The chips that are built into the program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/chip/chip.h"

namespace cubesim {

std::vector<std::string> builtin_chip_names();

// In any letter case, with or without "Ascend". Throws InputError with the nearest name.
Chip builtin_chip(std::string_view name);

}  // namespace cubesim
