// What the terminal and the report both say of advice.
#pragma once

#include <string>
#include <vector>

#include "models/reports/advice.h"

namespace cubesim {

// The settings as --set flags, quoted for a shell where needed.
std::string pasteable_flags(const std::vector<std::string>& settings);

bool shows_a_gain(const ToggleTrial& trial);

}  // namespace cubesim
