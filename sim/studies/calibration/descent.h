// Levenberg-Marquardt for a model that is dear to evaluate: one Jacobian serves for several steps.
#pragma once

#include <functional>
#include <optional>

#include "models/reports/calibration.h"
#include "sim/studies/calibration/linear_model.h"
#include "sim/studies/calibration/sensitivities.h"

namespace cubesim {

// The best point so far.
struct FitState {
  FitPoint point;
  std::vector<RunOutline> runs;
  FitErrors errors;
  double cost = 0;
  int iterations = 0;
  std::optional<Sensitivities> sensitivities;  // The last that were measured.
};

// Empty when a scenario did not run.
std::optional<FitState> fit_state_at(const Objective& objective, FitPoint point, std::vector<RunOutline> runs);

// The model's best point that a chip file can hold. `damping` is the cost of the squared distance from its own point.
FitPoint best_point(const Objective& objective, const ParameterSpace& space, const LinearModel& model, double damping);

// Improves `state` with a model from another point, measuring no sensitivities. It may throw FitOutOfTime.
void follow_model(const Objective& objective, const ParameterSpace& space, const Evaluator& evaluate, LinearModel model,
                  int most_steps, FitState& state);

// Improves `state`, calling `improved` each time. Unless the time runs out, it ends with sensitivities from within a
// difference step of the final point.
FitEnd descend(const Objective& objective, const ParameterSpace& space, const Evaluator& evaluate, int most_iterations,
               FitState& state, const std::function<void()>& improved);

}  // namespace cubesim
