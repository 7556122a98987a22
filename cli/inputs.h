// The scenarios that a command line names.
#pragma once

#include <string>
#include <vector>

#include "api/commands/selection.h"
#include "cli/arguments.h"
#include "models/scenario/document.h"

namespace cubesim {

struct Inputs {
  std::vector<ScenarioDocument> documents;  // Never empty. With every --set applied.
  std::vector<std::string> files;           // All that was read, chip files too: for Outputs.

  [[nodiscard]] std::vector<Scenario> scenarios() const;
  // For a command that takes one scenario. Refuses several, and says how to pick one.
  [[nodiscard]] const ScenarioDocument& only_document() const;
};

inline constexpr Option kOnlyOption{"only", "NAME", "Take just the scenario of this name", true};

inline constexpr Option kStepOption{"step", "NAME",
                                    "Take just this step of a list, on L2 as the steps before leave it"};

inline constexpr Option kAllowSourceOption{"allow-source", "",
                                           "Let a scenario compile and run the Ascend C that it names"};

// The options, and then those for a file of Ascend C.
std::vector<Option> with_source_options(std::vector<Option> first);

// Reads the operands. A folder stands for the scenario files in it, by name. Obeys kSetOption and the options above,
// where the command has them.
Inputs read_inputs(const Arguments& arguments);

}  // namespace cubesim
