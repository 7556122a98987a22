// The changes that are worth trying on a scenario. None changes what it computes.
#pragma once

#include <string>
#include <vector>

#include "models/scenario/scenario.h"

namespace cubesim {

struct ToggleChange {
  std::string meaning;
  std::vector<std::string> settings;  // KEY=VALUE, as --set takes them.
};

// For a resolved scenario. The plan still has to accept each.
std::vector<ToggleChange> toggle_changes(const Scenario& scenario);

}  // namespace cubesim
