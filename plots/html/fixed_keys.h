// The keys that a sweep did not vary.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/reports/sweep.h"
#include "models/scenario/scenario.h"
#include "plots/text/scenario_text.h"

namespace cubesim {

using ScenarioOfRow = std::function<Scenario(const SweepRow&)>;

namespace html {

// A fact is a top-level key with what is fixed below it: "chip" and "base Ascend910B1, aics 8".
struct FixedKeys {
  std::vector<Fact> shared;                                    // At every point.
  std::vector<std::pair<std::string, std::vector<Fact>>> own;  // The rest, for each scenario by its name.
};

// Found by comparing the points' scenarios, so it holds however a varied key was spelled. The rows must have run.
FixedKeys fixed_keys(std::span<const SweepRow* const> rows, const ScenarioOfRow& scenario_of);

}  // namespace html
}  // namespace cubesim
