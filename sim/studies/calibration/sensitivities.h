// The Jacobian of a fit by finite differences, with as few simulations as can be.
#pragma once

#include "sim/studies/calibration/evaluator.h"

namespace cubesim {

// The simulator's times jump by some tenths of a percent, so a difference needs a long step: this share of the range.
inline constexpr double kDifferenceStep = 0.16;

struct Sensitivities {
  FitPoint point;  // Where they were measured.
  Jacobian jacobian;
  bool upward = true;  // The way in which the first parameter was stepped.

  [[nodiscard]] bool moves(const ObservedScenario& scenario, std::size_t parameter) const;
};

// Most parameters do nothing to most scenarios. So parameters that are likely to be idle are stepped together, and
// apart only if that changed a time: those that were idle `before`, and those whose keys start with the same word.
Sensitivities measure_sensitivities(const Objective& objective, const ParameterSpace& space, const Evaluator& evaluate,
                                    const FitPoint& point, const FitErrors& errors,
                                    const std::optional<Sensitivities>& before);

}  // namespace cubesim
