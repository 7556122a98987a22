#include "sim/studies/calibration/objective.h"

#include <algorithm>
#include <cmath>

#include "sim/studies/calibration/weights.h"
#include "sim/studies/validate.h"

namespace cubesim {
namespace {

std::size_t find_or_add_group(std::vector<std::string>& groups, const Scenario& scenario) {
  const std::string& group = scenario.measured->group;
  const auto found = group.empty() ? groups.end() : std::ranges::find(groups, group);
  if (found != groups.end()) return static_cast<std::size_t>(found - groups.begin());
  groups.push_back(group.empty() ? scenario.name : group);
  return groups.size() - 1;
}

void observe_scenario(Objective& objective, const Scenario& scenario) {
  const std::string judged = judged_key(scenario);
  const Measured& measured = *scenario.measured;
  const double duration = measured.figures.at(judged);
  const double weight = measured.confidence == Confidence::kHigh ? fit_weights::kHigh : fit_weights::kMedium;
  const std::size_t first = objective.observations.size();
  const std::size_t group = find_or_add_group(objective.groups, scenario);
  objective.observations.push_back({judged, duration, 0, weight});
  for (const auto& [key, value] : measured.figures) {
    if (key == judged || !key.ends_with("_us")) continue;
    objective.observations.push_back(
        {key, value, fit_weights::kOtherTimeCushion * duration, weight * fit_weights::kOtherTime});
  }
  objective.scenarios.push_back({first, objective.observations.size(), group, scenario.name});
}

// Each member against the mean of the others. For two members that is the error of their ratio.
void add_ratio_residuals(Objective& objective, std::size_t group) {
  std::vector<std::size_t> members;
  for (const ObservedScenario& scenario : objective.scenarios) {
    if (scenario.group == group) members.push_back(scenario.first);
  }
  if (members.size() < 2) return;
  const auto size = static_cast<double>(members.size());
  for (const std::size_t member : members) {
    Residual residual{.weight = fit_weights::kRatio / size};
    for (const std::size_t other : members) residual.terms.emplace_back(other, other == member ? 1 : -1 / (size - 1));
    objective.residuals.push_back(std::move(residual));
  }
}

void add_residuals(Objective& objective) {
  for (std::size_t o = 0; o < objective.observations.size(); ++o) {
    objective.residuals.push_back({{{o, 1.0}}, objective.observations[o].weight});
  }
  for (std::size_t group = 0; group < objective.groups.size(); ++group) add_ratio_residuals(objective, group);
}

}  // namespace

double Observation::error(const Summary& summary) const {
  return std::log((summary[key] + cushion) / (measured + cushion));
}

double Residual::value(const FitErrors& errors) const {
  double sum = 0;
  for (const auto& [observation, coefficient] : terms) sum += coefficient * errors[observation];
  return sum;
}

std::vector<double> Residual::gradient(const Jacobian& jacobian) const {
  std::vector<double> sum(jacobian.front().size());
  for (const auto& [observation, coefficient] : terms) {
    for (std::size_t p = 0; p < sum.size(); ++p) sum[p] += coefficient * jacobian[observation][p];
  }
  return sum;
}

double Objective::cost(const FitPoint& point, const FitErrors& errors) const {
  double sum = 0;
  for (const Residual& residual : residuals) sum += residual.weight * robust_loss(residual.value(errors));
  for (std::size_t p = 0; p < point.size(); ++p) sum += std::pow(fit_weights::kPriorError * (point[p] - prior[p]), 2);
  return sum;
}

double Objective::mean_judged_error(const FitErrors& errors) const {
  double sum = 0;
  for (const ObservedScenario& scenario : scenarios) sum += std::abs(std::expm1(errors[scenario.first]));
  return sum / static_cast<double>(scenarios.size());
}

std::vector<std::size_t> Objective::observations_of(std::span<const std::size_t> kept) const {
  std::vector<std::size_t> rows;
  for (const std::size_t s : kept) {
    for (std::size_t o = scenarios[s].first; o < scenarios[s].end; ++o) rows.push_back(o);
  }
  return rows;
}

Objective Objective::of_only(std::span<const std::size_t> kept) const {
  Objective part{.groups = groups, .prior = prior};
  for (const std::size_t s : kept) {
    const std::size_t first = part.observations.size();
    for (std::size_t o = scenarios[s].first; o < scenarios[s].end; ++o) part.observations.push_back(observations[o]);
    part.scenarios.push_back({first, part.observations.size(), scenarios[s].group, scenarios[s].name});
  }
  add_residuals(part);
  return part;
}

Objective make_objective(std::span<const Scenario> scenarios, FitPoint prior) {
  Objective objective{.prior = std::move(prior)};
  for (const Scenario& scenario : scenarios) observe_scenario(objective, scenario);
  add_residuals(objective);
  return objective;
}

double robust_loss(double residual) {
  return 2 * fit_weights::kRobustScale * (std::hypot(fit_weights::kRobustScale, residual) - fit_weights::kRobustScale);
}

double robust_weight(double residual) {
  return fit_weights::kRobustScale / std::hypot(fit_weights::kRobustScale, residual);
}

}  // namespace cubesim
