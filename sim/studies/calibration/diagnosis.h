// What the sensitivities at the optimum say about a fit.
#pragma once

#include "models/reports/calibration.h"
#include "sim/studies/calibration/descent.h"

namespace cubesim {

// Fills in each parameter's uncertainty, and the one scenario that it may rest on. Without sensitivities, nothing.
void diagnose_fit(const Objective& objective, const FitState& state, Calibration& calibration);

}  // namespace cubesim
