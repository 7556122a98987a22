// The errors as a linear function of the parameters near one point, and that function's best point.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "sim/studies/calibration/objective.h"

namespace cubesim {

struct LinearModel {
  FitPoint point;
  FitErrors errors;
  Jacobian jacobian;

  [[nodiscard]] FitErrors errors_at(const FitPoint& other) const;
  [[nodiscard]] LinearModel of_only(std::span<const std::size_t> observations) const;
  // Broyden's update, in Schubert's form: what had no effect keeps none.
  void learn(const FitPoint& other, const FitErrors& errors_there);
};

struct LinearFitLimits {
  double damping = 0;                                // The cost of the squared distance from the model's point.
  std::vector<std::pair<std::size_t, double>> held;  // Parameters, and the positions that they must have.
};

// The problem is convex and cheap, and NLopt solves it inside the bounds.
FitPoint fit_linear_model(const Objective& objective, const LinearModel& model, const LinearFitLimits& limits);

}  // namespace cubesim
