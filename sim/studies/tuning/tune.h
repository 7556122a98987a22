// Searching what a scenario leaves open for the fastest kernel.
#pragma once

#include <vector>

#include "models/reports/tuning.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

struct TuneOptions {
  std::size_t trials = 500;  // The most simulations that the search makes.
  std::size_t top = 5;
  // The user's own, which are simulated whatever the budget. Each is the same product on the same chip.
  std::vector<Scenario> candidates;
  PoolOptions pool;  // Its workers, its progress, and its deadline, which ends the search.
};

// Without a deadline that passes, the same input gives the same result. Throws InputError.
Tuning tune(const Scenario& scenario, const TuneOptions& options = {});

}  // namespace cubesim
