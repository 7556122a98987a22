#include "sim/simulate.h"

#include "sim/trust/record.h"

namespace cubesim {

Result simulate(const Scenario& scenario, const RunOptions& options) { return simulate(plan(scenario), options); }

Result simulate(const Plan& planned, const RunOptions& options) {
  Result result{.scenario = planned.scenario, .tensors = planned.workload.tensors, .warnings = planned.warnings};
  result.counters = replay(planned.scenario.chip, planned.workload, options);
  result.summary = summarize(planned.scenario.chip, result.counters);
  if (auto warning = validated_record().warning_for(planned.scenario)) result.warnings.push_back(std::move(*warning));
  return result;
}

}  // namespace cubesim
