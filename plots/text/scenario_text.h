// A resolved scenario in a few lines.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/reports/result.h"

namespace cubesim {

// The chip, and what the operator says of itself. The values may hold users' text.
std::vector<Fact> scenario_facts(const Result& result);
std::vector<Fact> shared_facts(std::span<const Result> results);  // Those that hold for all.

// Names that tell runs apart, without the words that they all start with.
struct RunNames {
  std::string shared;
  std::vector<std::string> own;
};
RunNames run_names(std::span<const Result> results);

}  // namespace cubesim
