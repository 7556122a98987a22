// What `tune` searches, and what it says of the outcome.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "api/commands/options.h"
#include "models/reports/sweep.h"
#include "models/scenario/document.h"
#include "sim/studies/tuning/tune.h"

namespace cubesim {

struct TuningTask {
  Scenario scenario;
  std::vector<SweepAxis> axes;
  TuneOptions options;
  std::chrono::duration<double> budget;
};

// Obeys --vary, --try, --trials, --top, --budget and --jobs.
TuningTask tuning_task(const ScenarioDocument& given, const std::vector<ScenarioDocument>& candidates,
                       const Options& options, const Remarks& remarks);

// The budget starts with this call.
Tuning run_tuning(const TuningTask& task,
                  const std::function<void(double share, std::size_t simulated)>& progress = {});

std::vector<std::string> tuning_warnings(const Tuning& tuning);
std::string tuning_outcome_text(const TuningTask& task, const Tuning& tuning);
std::string tuning_json(const Tuning& tuning);

}  // namespace cubesim
