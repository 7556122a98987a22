// From a document's tree, with its keys respelt, to a scenario. Everything here throws InputError.
#pragma once

#include "models/input/field.h"
#include "models/scenario/scenario.h"

namespace cubesim {

inline constexpr const char* kSmallestScenario =
    "A whole scenario is two lines: `chip: Ascend910B1` and `matmul: {m: 768, n: 2048, k: 6144}`";

Scenario read_scenario(const Node& document);
// The one workload of a scenario or of a step, which is the `holder`. Null if there is none.
OperatorPtr read_workload(const Field& map, std::string_view holder);
std::optional<Measured> read_measured(const Field& map);
std::string read_scenario_name(const Field& document);

}  // namespace cubesim
