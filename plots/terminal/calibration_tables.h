// What `calibrate` prints, and its tables in Markdown.
#pragma once

#include <string>

#include "models/reports/calibration.h"

namespace cubesim {

std::string calibration_text(const Calibration& calibration);

// The errors with each group left out, and every parameter of the chip with its origin.
std::string calibration_markdown(const Calibration& calibration);

}  // namespace cubesim
