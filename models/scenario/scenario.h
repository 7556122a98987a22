// A scenario as values.  plan() fills in what its workload leaves open.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/operators/operator.h"

namespace cubesim {

struct InitialL2 {
  bool warm = false;
  std::vector<std::string> tensors;  // Names of the tensors that were just read.
};

enum class Confidence : std::uint8_t { kHigh, kMedium, kLow };

inline const Names kConfidenceNames{"high", "medium", "low"};

struct Measured {
  std::map<std::string, double> figures;  // By the keys of the result's summary.
  std::string source;
  Confidence confidence = Confidence::kMedium;
  std::string group;
  std::string note;
};

// The list of steps in which a workload takes one step's place.
struct StepContext {
  OperatorPtr steps;
  std::size_t step = 0;
  std::string list_name;
};

struct Scenario {
  std::string name;
  std::string description;
  Platform chip;
  InitialL2 l2;
  OperatorPtr workload;
  std::optional<Measured> measured;
  SourceMap source;
  std::vector<std::string> warnings;  // About how it was written.
  std::optional<StepContext> context;
};

}  // namespace cubesim
