#include "sim/studies/calibration/diagnosis.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/studies/calibration/weights.h"

namespace cubesim {
namespace {

constexpr double kLeastScatter = 0.02;  // Silicon varies this much from run to run, however well a fit matches.
constexpr double kLooseSpread = 0.289;  // The standard deviation of a value anywhere in a range of width 1.
// Without a scenario that holds three quarters of what is known of a parameter, its spread grows this many times.
constexpr double kSoleEvidenceGrowth = 2;

// The standard deviation of each position for a scatter of 1, from the curvature of the cost.
std::vector<double> position_spreads(const Objective& objective, const LinearModel& model) {
  const auto size = static_cast<Eigen::Index>(model.point.size());
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(size, size);
  Eigen::MatrixXd curvature = std::pow(fit_weights::kPriorError, 2) * identity;
  for (const Residual& residual : objective.residuals) {
    const std::vector<double> gradient = residual.gradient(model.jacobian);
    const Eigen::Map<const Eigen::VectorXd> column(gradient.data(), size);
    curvature += residual.weight * robust_weight(residual.value(model.errors)) * column.lazyProduct(column.transpose());
  }
  const Eigen::LDLT<Eigen::MatrixXd> factors(curvature);
  std::vector<double> spreads;
  for (Eigen::Index p = 0; p < size; ++p) {
    const Eigen::VectorXd column = factors.solve(identity.col(p));
    spreads.push_back(std::sqrt(column[p]));
  }
  return spreads;
}

double residual_scatter(const Objective& objective, const FitErrors& errors) {
  double squares = 0;
  double weights = 0;
  for (const Residual& residual : objective.residuals) {
    const double value = residual.value(errors);
    const double weight = residual.weight * robust_weight(value);
    squares += weight * value * value;
    weights += weight;
  }
  return std::max(kLeastScatter, std::sqrt(squares / weights));
}

void find_sole_evidence(const Objective& objective, const LinearModel& model, const std::vector<double>& spreads,
                        Calibration& calibration) {
  std::vector<double> widest(spreads.size(), kSoleEvidenceGrowth);
  for (std::size_t s = 0; s < objective.scenarios.size(); ++s) {
    std::vector<std::size_t> kept(objective.scenarios.size());
    std::iota(kept.begin(), kept.end(), 0);
    std::erase(kept, s);
    const std::vector<double> without =
        position_spreads(objective.of_only(kept), model.of_only(objective.observations_of(kept)));
    for (std::size_t p = 0; p < spreads.size(); ++p) {
      if (without[p] / spreads[p] <= widest[p]) continue;
      widest[p] = without[p] / spreads[p];
      calibration.parameters[p].rests_on = objective.scenarios[s].name;
    }
  }
}

}  // namespace

void diagnose_fit(const Objective& objective, const FitState& state, Calibration& calibration) {
  if (!state.sensitivities) return;
  const Sensitivities& sensitivities = *state.sensitivities;
  const LinearModel model{state.point, state.errors, sensitivities.jacobian};
  const std::vector<double> spreads = position_spreads(objective, model);
  const double scatter = residual_scatter(objective, state.errors);
  for (std::size_t p = 0; p < spreads.size(); ++p) {
    FittedParameter& parameter = calibration.parameters[p];
    parameter.uncertainty = std::min(scatter * spreads[p], 1.0) * (parameter.range.high - parameter.range.low);
    parameter.loose = scatter * spreads[p] >= kLooseSpread;
    parameter.scenarios_moved = static_cast<std::size_t>(std::ranges::count_if(
        objective.scenarios, [&](const ObservedScenario& scenario) { return sensitivities.moves(scenario, p); }));
  }
  find_sole_evidence(objective, model, spreads, calibration);
}

}  // namespace cubesim
