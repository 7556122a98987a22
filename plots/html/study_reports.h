// The HTML reports of `sweep`, `tune` and `validate`: one file each, which needs no network.
#pragma once

#include <string>

#include "models/reports/sweep.h"
#include "models/reports/tuning.h"
#include "models/reports/validation.h"
#include "plots/html/fixed_keys.h"

namespace cubesim {

std::string sweep_report(const Sweep& sweep, const ScenarioOfRow& scenario_of);
std::string tuning_report(const Tuning& tuning);
std::string validation_report(const Validation& validation);

}  // namespace cubesim
