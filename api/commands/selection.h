// Which scenarios a command works on.
#pragma once

#include <string>
#include <vector>

#include "api/commands/options.h"
#include "models/scenario/document.h"

namespace cubesim {

// A folder stands for the scenario files in it, by name.
std::vector<std::string> scenario_files_at(const std::string& operand);

// Obeys --only, --step, --allow-source, --chip, --define, --include and --set.
void select_documents(std::vector<ScenarioDocument>& documents, const Options& options);

// A scenario that --set has changed loses its `measured`, which describes another kernel.
void forget_changed_measurements(std::vector<ScenarioDocument>& documents, const Options& options);

// For a command that takes one scenario. Refuses several, and says how to pick one.
const ScenarioDocument& only_document_of(const std::vector<ScenarioDocument>& documents, const std::string& file_name);

// The value of --chip, read as a scenario's `chip`, so that it takes all that the key does.
Platform named_chip(const Options& options);

}  // namespace cubesim
