// One run's outcome, with the scenario that it is of.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/isa/workload.h"
#include "models/reports/error_scale.h"
#include "models/results/summary.h"
#include "models/scenario/scenario.h"

namespace cubesim {

struct Result {
  Scenario scenario;  // Resolved: see Plan.
  std::vector<Tensor> tensors;
  RunCounters counters;
  Summary summary;
  std::vector<std::string> warnings;
  // How far silicon may be from this time, as a share of it. Empty where nothing like it was measured.
  std::optional<double> expected_error;
  ErrorScale error_scale;

  [[nodiscard]] Microseconds duration() const { return counters.task_duration / scenario.chip.clock; }
};

inline double difference_noise(const Result& one, const Result& other) {
  return difference_noise(one.error_scale, other.error_scale);
}

}  // namespace cubesim
