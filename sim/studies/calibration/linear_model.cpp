#include "sim/studies/calibration/linear_model.h"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <numeric>

#include "sim/studies/calibration/weights.h"

namespace cubesim {
namespace {

struct LinearResidual {
  double weight = 0;
  double value = 0;
  std::vector<double> gradient;
};

struct LinearProblem {
  std::vector<LinearResidual> residuals;
  FitPoint origin;
  FitPoint prior;
  double damping = 0;
};

double dot_product(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

std::vector<double> step_between(const FitPoint& from, const double* to) {
  std::vector<double> step(from.size());
  for (std::size_t p = 0; p < step.size(); ++p) step[p] = to[p] - from[p];
  return step;
}

double linear_problem_cost(unsigned size, const double* point, double* gradient_out, void* data) {
  const auto& problem = *static_cast<const LinearProblem*>(data);
  const double prior_weight = std::pow(fit_weights::kPriorError, 2);
  const std::vector<double> step = step_between(problem.origin, point);
  const std::vector<double> drift = step_between(problem.prior, point);
  double cost = problem.damping * dot_product(step, step) + prior_weight * dot_product(drift, drift);
  std::vector<double> gradient(size);
  for (std::size_t p = 0; p < size; ++p) gradient[p] = 2 * (problem.damping * step[p] + prior_weight * drift[p]);
  for (const LinearResidual& residual : problem.residuals) {
    const double value = residual.value + dot_product(residual.gradient, step);
    const double slope = 2 * residual.weight * robust_weight(value) * value;
    cost += residual.weight * robust_loss(value);
    for (std::size_t p = 0; p < size; ++p) gradient[p] += slope * residual.gradient[p];
  }
  if (gradient_out != nullptr) std::ranges::copy(gradient, gradient_out);
  return cost;
}

}  // namespace

FitErrors LinearModel::errors_at(const FitPoint& other) const {
  const std::vector<double> step = step_between(point, other.data());
  FitErrors predicted = errors;
  for (std::size_t o = 0; o < predicted.size(); ++o) predicted[o] += dot_product(jacobian[o], step);
  return predicted;
}

LinearModel LinearModel::of_only(std::span<const std::size_t> observations) const {
  LinearModel part{point};
  for (const std::size_t o : observations) {
    part.errors.push_back(errors[o]);
    part.jacobian.push_back(jacobian[o]);
  }
  return part;
}

void LinearModel::learn(const FitPoint& other, const FitErrors& errors_there) {
  constexpr double kShortStep = 0.04;  // A shorter one shows more of the simulator's noise than of the slope.
  const FitErrors predicted = errors_at(other);
  for (std::size_t o = 0; o < errors.size(); ++o) {
    std::vector<double> step = step_between(point, other.data());
    for (std::size_t p = 0; p < step.size(); ++p) {
      if (jacobian[o][p] == 0) step[p] = 0;
    }
    const double surprise = (errors_there[o] - predicted[o]) / (dot_product(step, step) + kShortStep * kShortStep);
    for (std::size_t p = 0; p < step.size(); ++p) jacobian[o][p] += surprise * step[p];
  }
}

FitPoint fit_linear_model(const Objective& objective, const LinearModel& model, const LinearFitLimits& limits) {
  LinearProblem problem{.origin = model.point, .prior = objective.prior, .damping = limits.damping};
  for (const Residual& residual : objective.residuals) {
    problem.residuals.push_back({residual.weight, residual.value(model.errors), residual.gradient(model.jacobian)});
  }
  FitPoint point = model.point;
  FitPoint low(point.size(), 0);
  FitPoint high(point.size(), 1);
  for (const auto& [parameter, position] : limits.held) point[parameter] = low[parameter] = high[parameter] = position;

  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> solver(
      nlopt_create(NLOPT_LD_SLSQP, static_cast<unsigned>(point.size())), nlopt_destroy);
  if (!solver) throw std::bad_alloc();
  nlopt_set_lower_bounds(solver.get(), low.data());
  nlopt_set_upper_bounds(solver.get(), high.data());
  nlopt_set_min_objective(solver.get(), linear_problem_cost, &problem);
  nlopt_set_xtol_abs1(solver.get(), 1e-7);
  nlopt_set_maxeval(solver.get(), 2000);
  double cost = 0;
  nlopt_optimize(solver.get(), point.data(), &cost);  // Whatever stops it, `point` is the best that it saw.
  return point;
}

}  // namespace cubesim
