// The variants of a scenario that `compare` runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/scenario/document.h"

namespace cubesim {

struct Toggle {
  std::string label;  // The key as it was typed.
  std::string key;    // Dotted.
  // YAML, the baseline's first. An empty one leaves the key as the scenario has it.
  std::vector<std::optional<std::string>> values;
};

// KEY is off and then on, KEY=V is as written and then V, and KEY=V1,V2,... is each in turn. A key may leave out its
// section. Throws InputError.
std::vector<Toggle> parse_toggles(const std::vector<std::string>& texts);

// Every combination of the toggles' values, the baseline first, each named for its values. Throws InputError.
std::vector<Scenario> toggle_variants(const ScenarioDocument& document, const std::vector<Toggle>& toggles);

// The same task as the vendor's library would run it. Empty if it has no kernel for it, or already runs it.
std::optional<Scenario> library_variant(const ScenarioDocument& document);

}  // namespace cubesim
