// Quantities as people read them.
#pragma once

#include <string>

#include "models/base/units.h"
#include "models/reports/result.h"

namespace cubesim {

std::string to_text(Bytes size);         // "9.00 MiB"
std::string to_text(Microseconds time);  // "98.72 us"

std::string to_text(const Figure& figure);  // In the unit that its key ends in.
std::string percent_text(double share);     // "13.2%" for 0.132
std::string change_text(double share);      // "+13.2%" for 0.132

}  // namespace cubesim
