// The free parameters of a fit, each scaled to run from 0 to 1.
#pragma once

#include <string>
#include <vector>

#include "models/operators/platform.h"
#include "sim/studies/calibration/objective.h"

namespace cubesim {

struct FreeParameter {
  std::string key;
  Range range;
  bool whole = false;

  [[nodiscard]] double width() const { return range.high - range.low; }
  [[nodiscard]] double position_of(double value) const;  // Clamped into the range.
  // Rounded as a chip file shows it, so that the file gives the very times that the fit saw.
  [[nodiscard]] double value_at(double position) const;
  [[nodiscard]] double snap(double position) const { return position_of(value_at(position)); }
};

using ParameterSpace = std::vector<FreeParameter>;

// The chip's parameters that have a range and match one of the patterns, in which * stands for any text. With no
// patterns, all that have a range. Throws InputError for a pattern that matches none.
ParameterSpace free_parameters(const Platform& chip, const std::vector<std::string>& patterns);

FitPoint point_of(const ParameterSpace& space, const Platform& chip);
Platform chip_at(const ParameterSpace& space, const FitPoint& point, Platform chip);

}  // namespace cubesim
