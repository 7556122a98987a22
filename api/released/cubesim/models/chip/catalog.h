// The chips that are built into the program.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cubesim/models/chip/chip.h"

namespace cubesim::released {

std::vector<std::string> builtin_chip_names();

// In any letter case, with or without "Ascend". Throws InputError with the nearest name.
Chip builtin_chip(std::string_view name);
std::optional<Chip> find_builtin_chip(std::string_view name);
std::string chip_name_remedy(std::string_view unknown_name);

std::vector<std::string> architecture_names();
// What the chips of one of architecture_names() share, with its fitted values. The other parameters are blank.
Chip architecture_chip(const std::string& architecture);

}  // namespace cubesim::released
