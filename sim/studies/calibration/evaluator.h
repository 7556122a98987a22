// Runs a fit's scenarios with trial values of the parameters.
#pragma once

#include <exception>
#include <span>
#include <vector>

#include "models/reports/outline.h"
#include "sim/studies/calibration/parameter_space.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

struct FitTrial {
  std::size_t scenario = 0;
  FitPoint point;
};

std::vector<FitTrial> full_pass(std::size_t scenarios, const FitPoint& point);

struct FitOutOfTime : std::exception {};

// One outline for each trial. It may throw FitOutOfTime.
using Evaluator = std::function<std::vector<RunOutline>(const std::vector<FitTrial>&)>;

// For some of the scenarios, numbered anew. `evaluate` must outlive it.
Evaluator evaluator_of_only(const Evaluator& evaluate, std::vector<std::size_t> kept);

// Simulates on workers, starting with the scenarios that took longest before. The arguments must outlive it.
Evaluator simulating_evaluator(std::span<const Scenario> scenarios, const ParameterSpace& space, PoolOptions options);

}  // namespace cubesim
