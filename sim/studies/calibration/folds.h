// Fitting again without one group, to see how well the fit predicts what it has not seen.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sim/studies/calibration/descent.h"

namespace cubesim {

struct Fold {
  FitPoint point;
  std::vector<std::size_t> left_out;  // The group's scenarios.
  std::vector<RunOutline> runs;       // Of those, at `point`.
};

struct FoldPlan {
  // With this model of the whole fit, a fold starts at the model's best point for the other groups, and takes up to
  // `most_steps` steps along its Jacobian. Without it, a fold is a whole fit from the prior.
  std::optional<LinearModel> shared;
  int most_steps = 0;
  int most_iterations = 0;
};

// Empty if the other groups run neither at the fold's start nor at the prior. It may throw FitOutOfTime.
std::optional<Fold> fit_without(std::size_t group, const Objective& objective, const ParameterSpace& space,
                                const Evaluator& evaluate, const FoldPlan& plan);

}  // namespace cubesim
