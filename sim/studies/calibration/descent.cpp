#include "sim/studies/calibration/descent.h"

#include <algorithm>
#include <cmath>

namespace cubesim {
namespace {

constexpr int kStepsPerJacobian = 8;
constexpr int kMissesPerJacobian = 3;  // Steps in a row that raised the cost.
constexpr double kFirstDamping = 0.02;
constexpr double kLeastDamping = 0.002;
constexpr double kWorthwhileStep = 0.002;      // The share of the cost that a step must promise to save.
constexpr double kWorthwhileIteration = 0.01;  // An iteration that saves a smaller share has stalled.
constexpr int kStallsToConverge = 2;

class Descent {
 public:
  Descent(const Objective& objective, const ParameterSpace& space, const Evaluator& evaluate, FitState& state)
      : objective_(objective), space_(space), evaluate_(evaluate), state_(state) {}

  FitEnd run(int most_iterations, const std::function<void()>& improved) {
    int stalls = 0;
    while (state_.iterations < most_iterations && stalls < kStallsToConverge) {
      const double cost_before = state_.cost;
      const Jacobian jacobian = measure();
      ++state_.iterations;
      take_steps({state_.point, state_.errors, jacobian}, kStepsPerJacobian, kWorthwhileStep, improved);
      stalls = state_.cost < (1 - kWorthwhileIteration) * cost_before ? 0 : stalls + 1;
    }
    if (!sensitivities_are_near()) measure();
    return stalls < kStallsToConverge ? FitEnd::kIterations : FitEnd::kConverged;
  }

  void take_steps(LinearModel model, int most_steps, double worthwhile, const std::function<void()>& improved) {
    damping_ = std::min(damping_, kFirstDamping);
    for (int step = 0, misses = 0; step < most_steps && misses < kMissesPerJacobian; ++step) {
      const FitPoint point = best_point(objective_, space_, model, damping_);
      const double promised = state_.cost - objective_.cost(point, model.errors_at(point));
      if (promised <= worthwhile * state_.cost) return;
      std::optional<FitState> reached =
          fit_state_at(objective_, point, evaluate_(full_pass(objective_.scenarios.size(), point)));
      const double saved = reached ? state_.cost - reached->cost : 0;
      if (saved < 0.25 * promised) damping_ *= 4;
      if (saved > 0.6 * promised) damping_ = std::max(damping_ / 3, kLeastDamping);
      if (reached) model.learn(point, reached->errors);
      misses = saved > 0 ? 0 : misses + 1;
      if (!reached || saved <= 0) continue;
      state_.point = model.point = point;
      state_.errors = model.errors = reached->errors;
      state_.runs = std::move(reached->runs);
      state_.cost = reached->cost;
      improved();
    }
  }

 private:
  // Successive Jacobians step in opposite ways, so near one point their mean is a central difference, with less noise.
  Jacobian measure() {
    Sensitivities found =
        measure_sensitivities(objective_, space_, evaluate_, state_.point, state_.errors, state_.sensitivities);
    if (state_.sensitivities && sensitivities_are_near()) {
      for (std::size_t o = 0; o < found.jacobian.size(); ++o) {
        std::ranges::transform(found.jacobian[o], state_.sensitivities->jacobian[o], found.jacobian[o].begin(),
                               [](double now, double before) { return (now + before) / 2; });
      }
    }
    return state_.sensitivities.emplace(std::move(found)).jacobian;
  }

  [[nodiscard]] bool sensitivities_are_near() const {
    const auto near = [](double one, double other) { return std::abs(one - other) <= kDifferenceStep; };
    return state_.sensitivities && std::ranges::equal(state_.point, state_.sensitivities->point, near);
  }

  const Objective& objective_;
  const ParameterSpace& space_;
  const Evaluator& evaluate_;
  FitState& state_;
  double damping_ = kFirstDamping;
};

}  // namespace

std::optional<FitState> fit_state_at(const Objective& objective, FitPoint point, std::vector<RunOutline> runs) {
  FitErrors errors;
  for (std::size_t s = 0; s < runs.size(); ++s) {
    const std::optional<Summary>& summary = runs[s].summary;
    if (!summary) return std::nullopt;
    for (std::size_t o = objective.scenarios[s].first; o < objective.scenarios[s].end; ++o) {
      errors.push_back(objective.observations[o].error(*summary));
    }
  }
  const double cost = objective.cost(point, errors);
  return FitState{std::move(point), std::move(runs), std::move(errors), cost};
}

// Whole parameters are rounded first, and the others then make up for it.
FitPoint best_point(const Objective& objective, const ParameterSpace& space, const LinearModel& model, double damping) {
  LinearFitLimits limits{.damping = damping};
  FitPoint point = fit_linear_model(objective, model, limits);
  for (std::size_t p = 0; p < point.size(); ++p) {
    if (space[p].whole) limits.held.emplace_back(p, space[p].snap(point[p]));
  }
  if (!limits.held.empty() && limits.held.size() < point.size()) point = fit_linear_model(objective, model, limits);
  for (std::size_t p = 0; p < point.size(); ++p) point[p] = space[p].snap(point[p]);
  return point;
}

void follow_model(const Objective& objective, const ParameterSpace& space, const Evaluator& evaluate, LinearModel model,
                  int most_steps, FitState& state) {
  model.learn(state.point, state.errors);
  Descent(objective, space, evaluate, state)
      .take_steps({state.point, state.errors, std::move(model.jacobian)}, most_steps, kWorthwhileIteration, [] {});
}

FitEnd descend(const Objective& objective, const ParameterSpace& space, const Evaluator& evaluate, int most_iterations,
               FitState& state, const std::function<void()>& improved) {
  try {
    return Descent(objective, space, evaluate, state).run(most_iterations, improved);
  } catch (const FitOutOfTime&) {
    return FitEnd::kTime;
  }
}

}  // namespace cubesim
