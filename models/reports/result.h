// One run's outcome, with the scenario that it is of.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/isa/workload.h"
#include "models/results/summary.h"
#include "models/scenario/scenario.h"

namespace cubesim {

struct Result {
  Scenario scenario;  // Resolved: see Plan.
  std::vector<Tensor> tensors;
  RunCounters counters;
  Summary summary;
  std::vector<std::string> warnings;

  [[nodiscard]] Microseconds duration() const { return counters.task_duration / scenario.chip.clock; }
};

}  // namespace cubesim
