#include "sim/studies/calibration/sensitivities.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace cubesim {
namespace {

constexpr double kIdleChange = 3e-4;        // A step that changes no error by more than this did nothing.
constexpr std::size_t kSmallestBundle = 3;  // Below this, stepping together saves nothing.

// Parameters that are stepped at once in one scenario.
struct Probe {
  std::size_t scenario = 0;
  std::vector<std::size_t> parameters;
};

void probe_singly(const Probe& bundle, std::vector<Probe>& probes) {
  for (const std::size_t parameter : bundle.parameters) probes.push_back({bundle.scenario, {parameter}});
}

void probe_together(const Probe& bundle, std::vector<Probe>& probes) {
  if (bundle.parameters.size() >= kSmallestBundle) {
    probes.push_back(bundle);
  } else {
    probe_singly(bundle, probes);
  }
}

// Into families by the first word of the key, or one family into its members.
void probe_apart(const Probe& bundle, const ParameterSpace& space, std::vector<Probe>& probes) {
  std::map<std::string, std::vector<std::size_t>> families;
  for (const std::size_t parameter : bundle.parameters) {
    const std::string& key = space[parameter].key;
    families[key.substr(0, key.find('_'))].push_back(parameter);
  }
  if (families.size() == 1) return probe_singly(bundle, probes);
  for (const auto& [word, members] : families) probe_together({bundle.scenario, members}, probes);
}

std::vector<Probe> first_probes(const Objective& objective, const ParameterSpace& space,
                                const std::optional<Sensitivities>& before) {
  std::vector<Probe> probes;
  for (std::size_t scenario = 0; scenario < objective.scenarios.size(); ++scenario) {
    Probe active{scenario};
    Probe idle{scenario};
    for (std::size_t p = 0; p < space.size(); ++p) {
      (before && before->moves(objective.scenarios[scenario], p) ? active : idle).parameters.push_back(p);
    }
    probe_singly(active, probes);
    if (before) {
      probe_together(idle, probes);
    } else {
      probe_apart(idle, space, probes);
    }
  }
  return probes;
}

// Neighbours step in opposite ways, so that the noise of the point itself does not tilt every column alike.
FitPoint stepped_positions(const ParameterSpace& space, const FitPoint& point, bool upward) {
  FitPoint stepped;
  for (std::size_t p = 0; p < space.size(); ++p, upward = !upward) {
    const double step = std::max(kDifferenceStep, space[p].whole ? 1 / space[p].width() : 0);
    const bool goes_up = point[p] < step || (upward && point[p] + step <= 1);
    stepped.push_back(space[p].snap(goes_up ? point[p] + step : point[p] - step));
  }
  return stepped;
}

std::vector<FitTrial> trials_for(const std::vector<Probe>& probes, const FitPoint& point, const FitPoint& stepped) {
  std::vector<FitTrial> trials;
  for (const Probe& probe : probes) {
    FitTrial& trial = trials.emplace_back(FitTrial{probe.scenario, point});
    for (const std::size_t p : probe.parameters) trial.point[p] = stepped[p];
  }
  return trials;
}

// How the scenario's errors changed. Empty when they did not, or when it could not run.
std::vector<double> error_changes(const Objective& objective, const ObservedScenario& scenario, const FitErrors& errors,
                                  const RunOutline& run) {
  std::vector<double> changes;
  for (std::size_t o = scenario.first; run.summary && o < scenario.end; ++o) {
    changes.push_back(objective.observations[o].error(*run.summary) - errors[o]);
  }
  if (std::ranges::all_of(changes, [](double change) { return std::abs(change) <= kIdleChange; })) changes.clear();
  return changes;
}

}  // namespace

bool Sensitivities::moves(const ObservedScenario& scenario, std::size_t parameter) const {
  for (std::size_t o = scenario.first; o < scenario.end; ++o) {
    if (jacobian[o][parameter] != 0) return true;
  }
  return false;
}

Sensitivities measure_sensitivities(const Objective& objective, const ParameterSpace& space, const Evaluator& evaluate,
                                    const FitPoint& point, const FitErrors& errors,
                                    const std::optional<Sensitivities>& before) {
  Sensitivities found{point, Jacobian(errors.size(), std::vector<double>(space.size())), !before || !before->upward};
  const FitPoint stepped = stepped_positions(space, point, found.upward);
  for (std::vector<Probe> probes = first_probes(objective, space, before); !probes.empty();) {
    const std::vector<RunOutline> runs = evaluate(trials_for(probes, point, stepped));
    std::vector<Probe> finer;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const ObservedScenario& scenario = objective.scenarios[probes[i].scenario];
      const std::vector<double> changes = error_changes(objective, scenario, errors, runs[i]);
      if (probes[i].parameters.size() > 1) {
        if (!changes.empty() || !runs[i].summary) probe_apart(probes[i], space, finer);
        continue;
      }
      const std::size_t p = probes[i].parameters.front();
      for (std::size_t o = 0; o < changes.size(); ++o) {
        found.jacobian[scenario.first + o][p] = changes[o] / (stepped[p] - point[p]);
      }
    }
    probes = std::move(finer);
  }
  return found;
}

}  // namespace cubesim
