// Advice that has been simulated: each toggle that applies to a scenario is tried.
#pragma once

#include "models/reports/advice.h"
#include "models/reports/result.h"
#include "models/scenario/document.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

// `baseline` is the document's own result. Each trial is the document with the trial's settings, as --set would give.
Advice advise(const ScenarioDocument& document, const Result& baseline, const PoolOptions& options = {});

}  // namespace cubesim
