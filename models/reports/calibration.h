// The outcome of fitting one architecture's parameters to measurements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/operators/platform.h"
#include "models/reports/validation.h"

namespace cubesim {

struct FittedParameter {
  std::string key;
  Range range;
  double start = 0;
  double value = 0;
  // The rest needs the sensitivities at the optimum, which a fit that ran out of time may lack.
  std::optional<double> uncertainty;  // One standard deviation, in the parameter's unit. At most the range's width.
  std::size_t scenarios_moved = 0;    // Those whose measured times depend on it.
  bool loose = false;                 // The data says no more about it than its range does.
  std::string rests_on;               // The one scenario that pins it down, if there is one.

  [[nodiscard]] bool at_bound() const { return value <= range.low || value >= range.high; }
};

struct LeftOutErrors {
  ErrorStatistics fitted;      // With the group in the fit. The label is its name.
  ErrorStatistics left_out;    // Fitted to the other groups alone, and simulated.
  std::vector<double> values;  // Of that fit, one for each parameter. Empty for all groups together.
};

enum class FitEnd : std::uint8_t { kConverged, kIterations, kTime };

struct Calibration {
  Platform chip;                            // The chip of most scenarios, with the fitted values.
  std::vector<FittedParameter> parameters;  // Those that were free to move.
  Validation before;
  Validation after;
  std::vector<LeftOutErrors> groups;  // A scenario without a group is one of its own.
  LeftOutErrors all_groups;
  Validation left_out;            // Each scenario at the values of the fit without its group.
  std::size_t groups_missed = 0;  // Those that were to be left out and were not, mostly for lack of time.
  FitEnd end = FitEnd::kConverged;
  int iterations = 0;
  std::size_t simulations = 0;
};

}  // namespace cubesim
