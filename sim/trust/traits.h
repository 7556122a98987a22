// The things about a scenario that bring a part of the model into play.
#pragma once

#include <string>
#include <vector>

#include "models/scenario/scenario.h"

namespace cubesim {

// Phrases such as "int8 operands" and "split-K", the most telling first. The scenario must be resolved: see Plan.
std::vector<std::string> traits_of(const Scenario& scenario);

}  // namespace cubesim
