// Reading `--vary KEY=VALUES`.
#pragma once

#include <string>
#include <vector>

#include "models/reports/sweep.h"

namespace cubesim {

// VALUES is a list of YAML values and ranges, separated by commas. A range is FROM..TO, FROM..TO:STEP or
// FROM..TO:xFACTOR, and includes TO if a step lands on it. Throws InputError.
std::vector<SweepAxis> parse_axes(const std::vector<std::string>& texts);

}  // namespace cubesim
