#include "sim/simulate.h"

namespace cubesim {

Result simulate(const Scenario& scenario, const RunOptions& options) { return simulate(plan(scenario), options); }

Result simulate(const Plan& planned, const RunOptions& options) {
  Result result{.scenario = planned.scenario, .tensors = planned.workload.tensors, .warnings = planned.warnings};
  result.counters = replay(planned.scenario.chip, planned.workload, options);
  result.summary = summarize(planned.scenario.chip, result.counters);
  return result;
}

}  // namespace cubesim
