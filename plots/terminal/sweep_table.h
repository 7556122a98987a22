// What `sweep` prints.
#pragma once

#include <string>
#include <vector>

#include "models/reports/sweep.h"

namespace cubesim {

// With `brief`, for when a file has every row, a long sweep shows only its fastest points.
std::string sweep_text(const Sweep& sweep, bool brief);

// The first few distinct warnings, each with its number of points.
std::vector<std::string> sweep_warnings(const Sweep& sweep);

}  // namespace cubesim
