// Writing a scenario in the form that reads back to the same values.
#pragma once

#include <string>

#include "models/scenario/scenario.h"

namespace cubesim {

Node scenario_node(Scenario scenario);
// The same, but its steps leave out each key that would have its value anyway.
Node short_steps_node(const Scenario& list);
std::string to_yaml(const Scenario& scenario);
std::string to_json_text(const Scenario& scenario);

}  // namespace cubesim
