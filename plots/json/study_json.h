// The JSON files of the studies. Errors are shares: 0.05 is 5%.
#pragma once

#include <ostream>
#include <span>
#include <string>

#include "models/reports/advice.h"
#include "models/reports/calibration.h"
#include "models/reports/sweep.h"
#include "models/reports/validation.h"

namespace cubesim {

std::string validation_json(const Validation& validation);
std::string calibrations_json(std::span<const Calibration> calibrations);  // An array, with one for each architecture.
void write_sweep_json(std::ostream& out, const Sweep& sweep);              // An array, with a line for each point.

// A result file's text, with each result's advice added under `advice`.
std::string with_advice_json(const std::string& results, std::span<const Advice> advice);

}  // namespace cubesim
