// Searching what a scenario leaves open for the fastest kernel.
#pragma once

#include <vector>

#include "models/reports/tuning.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

struct TuningVariant {
  std::string settings;              // "constants.TM=64"
  std::optional<Scenario> scenario;  // Empty if it does not read.
};

struct TuneOptions {
  std::size_t trials = 500;  // The most simulations that the search makes.
  std::size_t top = 5;
  // The user's own, which are simulated whatever the budget. Each is the same task on the same chip.
  std::vector<Scenario> candidates;
  // The scenario with other values of some keys. If there are any, what they leave open is searched in its place.
  std::vector<TuningVariant> variants;
  PoolOptions pool;  // Its workers, its progress, and its deadline, which only the baseline and `candidates` ignore.
};

// Without a deadline that passes, the same input gives the same result. Throws InputError.
Tuning tune(const Scenario& scenario, const TuneOptions& options = {});

}  // namespace cubesim
