// From a document's tree, with its keys respelt, to a scenario. Everything here throws InputError.
#pragma once

#include "models/input/field.h"
#include "models/scenario/scenario.h"

namespace cubesim {

Scenario read_scenario(const Node& document);
std::string read_scenario_name(const Field& document);

// The `matmul`, `tiling` and `schedule` sections of the document.
MatmulSpec read_matmul(const Field& document);
CopySpec read_copy(const Field& copy);

// Refuses keys that scenario_names::keys_at() does not list for the field, and returns it.
Field checked_section(const Field& field);

}  // namespace cubesim
