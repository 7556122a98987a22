// A whole profile as one list of steps.
#pragma once

#include <map>
#include <string>

#include "models/profile/import.h"

namespace cubesim {

struct ImportedSteps {
  Scenario scenario;
  std::int64_t simulated = 0;
  std::int64_t linked = 0;  // Steps with an inferred input.
  Microseconds simulated_time;
  Microseconds communication;
  // These two need the tasks' start times.
  std::optional<Microseconds> overlap;  // Of tasks with earlier ones of another stream.
  std::optional<Microseconds> idle;
  std::map<std::string, std::int64_t> assumptions;  // With the steps that each holds for.
};

// The profile must have kept its tasks.
ImportedSteps import_steps(const Profile& profile, const Import& imported);

}  // namespace cubesim
