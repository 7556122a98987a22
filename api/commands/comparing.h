// What `compare` runs, and what it prints.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "api/commands/options.h"
#include "models/reports/result.h"
#include "models/scenario/document.h"

namespace cubesim {

struct ComparedScenarios {
  std::vector<Scenario> scenarios;
  std::size_t group_size = 0;  // They come in groups, each with its baseline first.
};

// Obeys --toggle and --library.
ComparedScenarios compared_scenarios(const std::vector<ScenarioDocument>& documents, const Options& options);

std::string comparisons_text(std::span<const Result> results, std::size_t group_size);

}  // namespace cubesim
