// The measured times as a vector of errors, and the cost that a fit puts on them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/reports/result.h"

namespace cubesim {

// One value for each free parameter: 0 at the low end of its range and 1 at the high end.
using FitPoint = std::vector<double>;
// One value for each observation.
using FitErrors = std::vector<double>;
// For each observation, how its error changes with each parameter.
using Jacobian = std::vector<std::vector<double>>;

// One measured time.
struct Observation {
  std::string key;
  double measured = 0;
  double cushion = 0;
  double weight = 0;

  [[nodiscard]] double error(const Summary& summary) const;
};

// A scenario's observations are `first` to `end`, and the first is its judged time.
struct ObservedScenario {
  std::size_t first = 0;
  std::size_t end = 0;
  std::size_t group = 0;
  std::string name;
};

// A sum of errors, each with a coefficient, that would be zero in a perfect model.
struct Residual {
  std::vector<std::pair<std::size_t, double>> terms;
  double weight = 0;

  [[nodiscard]] double value(const FitErrors& errors) const;
  [[nodiscard]] std::vector<double> gradient(const Jacobian& jacobian) const;
};

struct Objective {
  std::vector<Observation> observations;
  std::vector<ObservedScenario> scenarios;
  std::vector<std::string> groups;
  std::vector<Residual> residuals;
  FitPoint prior;

  [[nodiscard]] double cost(const FitPoint& point, const FitErrors& errors) const;
  [[nodiscard]] double mean_judged_error(const FitErrors& errors) const;
  [[nodiscard]] std::vector<std::size_t> observations_of(std::span<const std::size_t> kept) const;
  // With these scenarios, numbered anew, and nothing of the others' measurements.
  [[nodiscard]] Objective of_only(std::span<const std::size_t> kept) const;
};

Objective make_objective(std::span<const Scenario> scenarios, FitPoint prior);

// The soft L1 loss, and its slope over that of a plain square.
double robust_loss(double residual);
double robust_weight(double residual);

}  // namespace cubesim
