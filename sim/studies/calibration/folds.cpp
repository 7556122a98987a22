#include "sim/studies/calibration/folds.h"

#include <utility>

namespace cubesim {

std::optional<Fold> fit_without(std::size_t group, const Objective& objective, const ParameterSpace& space,
                                const Evaluator& evaluate, const FoldPlan& plan) {
  Fold fold;
  std::vector<std::size_t> kept;
  for (std::size_t s = 0; s < objective.scenarios.size(); ++s) {
    (objective.scenarios[s].group == group ? fold.left_out : kept).push_back(s);
  }
  const Objective others = objective.of_only(kept);
  const Evaluator evaluate_others = evaluator_of_only(evaluate, kept);
  const auto state_at = [&](const FitPoint& point) {
    return fit_state_at(others, point, evaluate_others(full_pass(kept.size(), point)));
  };

  // The whole fit's values are never a start: whatever failed to move from there would still hold the group.
  std::optional<LinearModel> model;
  if (plan.shared) model = plan.shared->of_only(objective.observations_of(kept));
  std::optional<FitState> state = model ? state_at(best_point(others, space, *model, 0)) : std::nullopt;
  if (!state) state = state_at(others.prior);
  if (!state) return std::nullopt;

  if (model) {
    follow_model(others, space, evaluate_others, *model, plan.most_steps, *state);
  } else if (descend(others, space, evaluate_others, plan.most_iterations, *state, [] {}) == FitEnd::kTime) {
    throw FitOutOfTime();
  }
  fold.point = std::move(state->point);
  fold.runs = evaluator_of_only(evaluate, fold.left_out)(full_pass(fold.left_out.size(), fold.point));
  return fold;
}

}  // namespace cubesim
