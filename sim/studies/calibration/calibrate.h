// Fitting a chip's parameters to measured scenarios.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/reports/calibration.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

// The scenarios that may be fitted together: those of one architecture, without the ones of low confidence.
struct FitSet {
  Platform chip;  // That of the most scenarios.
  std::vector<Scenario> scenarios;
};

// The largest set first. Throws InputError for a scenario without a measured time, and when none is left.
std::vector<FitSet> fit_sets(std::span<const Scenario> scenarios);

struct FitProgress {
  Platform chip;  // The best so far.
  int iteration = 0;
  double cost = 0;
  double mean_error = 0;
  std::size_t simulations = 0;
};

// How the fit is repeated without each group: from the whole fit's sensitivities, from nothing, or not at all.
enum class Folds : std::uint8_t { kShared, kSeparate, kNone };

struct FitOptions {
  std::vector<std::string> keys;  // Patterns of the parameters to fit. Empty: all that have a range.
  std::optional<Platform> prior;  // The values that a parameter is weakly held to. Empty: the set's chip.
  std::optional<Platform> start;  // Empty: the prior.
  int most_iterations = 6;
  Folds folds = Folds::kShared;
  int most_fold_steps = 4;
  PoolOptions pool;                                    // The first pass ignores the deadline.
  std::function<void(const FitProgress&)> improved;    // Called at the start too.
  std::function<void(const LeftOutErrors&)> left_out;  // Called after each fold.
};

// A scenario that cannot run at the start is left out, and listed in `before.failed`.
Calibration calibrate(const FitSet& set, const FitOptions& options);

}  // namespace cubesim
