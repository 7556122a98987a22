// What a search found.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "models/reports/result.h"

namespace cubesim {

// A candidate that was simulated.
struct TuningTrial {
  std::string label;  // How it does the work, in one line.
  Microseconds lower_bound;
  Microseconds duration;
};

// One of the ways in which the winner differs from the baseline. They are applied one on top of the other.
struct TuningChange {
  std::string description;  // Such as "k_stagger: true".
  Microseconds before;
  Microseconds after;
};

struct DroppedCandidates {
  std::string reason;  // Such as "their lower bound is above the best time".
  std::size_t count = 0;
};

struct TunedKernel {
  std::string label;
  Result result;
};

struct Tuning {
  TunedKernel baseline;                // The scenario as `run` would simulate it.
  std::optional<TunedKernel> library;  // What the vendor's library would run, unless that is the baseline.
  std::vector<TunedKernel> best;       // Kernels that differ, the fastest first. Never empty; it may hold the baseline.
  std::vector<TuningChange> changes;   // From the baseline to the winner.
  std::vector<TuningTrial> trials;     // In the order of the search.
  std::size_t candidates = 0;          // The trials and the dropped ones together.
  std::vector<DroppedCandidates> dropped;
  // No candidate can be faster than this. It equals the winner's time when the search has proved the winner the best.
  Microseconds lower_bound;
  bool is_exhaustive = false;  // Every candidate was simulated, or shown to be no faster than the winner.
  std::vector<std::string> warnings;
};

}  // namespace cubesim
