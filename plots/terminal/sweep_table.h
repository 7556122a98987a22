// What `sweep` prints.
#pragma once

#include <string>

#include "models/results/sweep.h"

namespace cubesim {

// With `brief`, for when a file has every row, a long sweep shows only its fastest points.
std::string sweep_text(const Sweep& sweep, bool brief);

}  // namespace cubesim
