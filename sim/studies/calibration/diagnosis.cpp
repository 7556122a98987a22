#include "sim/studies/calibration/diagnosis.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "sim/studies/calibration/weights.h"
#include "sim/studies/validate.h"

namespace cubesim {
namespace {

constexpr double kLeastScatter = 0.02;  // Silicon varies this much from run to run, however well a fit matches.
constexpr double kLooseSpread = 0.289;  // The standard deviation of a value anywhere in a range of width 1.

// The standard deviation of each position, from the curvature of the cost and the scatter of the residuals.
std::vector<double> position_spreads(const Objective& objective, const LinearModel& model) {
  const auto size = static_cast<Eigen::Index>(model.point.size());
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(size, size);
  Eigen::MatrixXd curvature = std::pow(fit_weights::kPriorError, 2) * identity;
  double squares = 0;
  double weights = 0;
  for (const Residual& residual : objective.residuals) {
    const double value = residual.value(model.errors);
    const double weight = residual.weight * robust_weight(value);
    const std::vector<double> gradient = residual.gradient(model.jacobian);
    const Eigen::Map<const Eigen::VectorXd> column(gradient.data(), size);
    curvature += weight * column.lazyProduct(column.transpose());
    squares += weight * value * value;
    weights += weight;
  }
  const double scatter = std::max(kLeastScatter, std::sqrt(squares / weights));
  const Eigen::LDLT<Eigen::MatrixXd> factors(curvature);
  std::vector<double> spreads;
  for (Eigen::Index p = 0; p < size; ++p) {
    const Eigen::VectorXd column = factors.solve(identity.col(p));
    spreads.push_back(scatter * std::sqrt(column[p]));
  }
  return spreads;
}

void add_left_out_errors(const Objective& objective, const LinearModel& model, Calibration& calibration) {
  // Only the difference between two linear fits is taken, so a gain that the real fit did not reach is not counted.
  const FitErrors with_all = model.errors_at(fit_linear_model(objective, model, {}));
  std::vector<double> all_fitted;
  std::vector<double> all_left_out;
  for (std::size_t group = 0; group < objective.groups.size(); ++group) {
    const FitErrors without = model.errors_at(fit_linear_model(objective, model, {.left_out_group = group}));
    std::vector<double> fitted;
    std::vector<double> left_out;
    for (const ObservedScenario& scenario : objective.scenarios) {
      if (scenario.group != group) continue;
      const std::size_t o = scenario.first;
      all_fitted.push_back(fitted.emplace_back(std::expm1(model.errors[o])));
      all_left_out.push_back(left_out.emplace_back(std::expm1(model.errors[o] + without[o] - with_all[o])));
    }
    const std::string& name = objective.groups[group];
    calibration.groups.push_back({error_statistics(name, fitted), error_statistics(name, left_out)});
  }
  calibration.all_groups = {error_statistics("all", all_fitted), error_statistics("all", all_left_out)};
}

}  // namespace

void diagnose_fit(const Objective& objective, const FitState& state, Calibration& calibration) {
  if (!state.sensitivities) return;
  const Sensitivities& sensitivities = *state.sensitivities;
  const LinearModel model{state.point, state.errors, sensitivities.jacobian};
  const std::vector<double> spreads = position_spreads(objective, model);
  for (std::size_t p = 0; p < spreads.size(); ++p) {
    FittedParameter& parameter = calibration.parameters[p];
    parameter.uncertainty = std::min(spreads[p], 1.0) * (parameter.range.high - parameter.range.low);
    parameter.loose = spreads[p] >= kLooseSpread;
    parameter.scenarios_moved = static_cast<std::size_t>(std::ranges::count_if(
        objective.scenarios, [&](const ObservedScenario& scenario) { return sensitivities.moves(scenario, p); }));
  }
  add_left_out_errors(objective, model, calibration);
}

}  // namespace cubesim
