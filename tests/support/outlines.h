// Made-up measurements and results, for testing the studies' arithmetic apart from the machine.
#pragma once

#include <map>
#include <string>

#include "models/reports/outline.h"
#include "models/scenario/scenario.h"

namespace cubesim {

using NamedFigures = std::map<std::string, double>;

// A run whose summary has these figures, and zero for the rest.
RunOutline outline_with(const NamedFigures& figures);

// A tiny Matmul on the 910B1.
Scenario measured_scenario(const std::string& name, const Measured& measured);

}  // namespace cubesim
