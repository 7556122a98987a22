#include "sim/simulate.h"

#include "sim/checks/checks.h"
#include "sim/steps/simulate_steps.h"
#include "sim/trust/record.h"

namespace cubesim {

void check_instruction_limit(const Plan& planned) {
  check_instruction_limit(planned.workload.estimated_instructions, planned.scenario.source.document);
}

Result simulate(const Scenario& scenario, const RunOptions& options) { return simulate(plan(scenario), options); }

Result simulate(const Plan& planned, const RunOptions& options) {
  check_instruction_limit(planned);
  if (planned.sequence && !planned.scenario.context) return simulate_steps(planned, options);
  std::vector<std::string> found;
  if (const SourceText* source = planned.workload.source.get())
    found = check_workload(planned.scenario.chip, planned.workload, {.source = source});
  Result result = result_of(planned, planned.sequence ? replay_in_context(planned, options)
                                                      : replay(planned.scenario.chip, planned.workload, options));
  result.warnings.insert(result.warnings.begin() + std::ssize(planned.warnings), found.begin(), found.end());
  return result;
}

Result result_of(const Plan& planned, RunCounters counters) {
  Result result{.scenario = planned.scenario, .tensors = planned.workload.tensors, .warnings = planned.warnings};
  result.counters = std::move(counters);
  result.summary = summarize(planned.scenario.chip, result.counters);
  if (auto warning = validated_record().warning_for(planned.scenario)) result.warnings.push_back(std::move(*warning));
  const ErrorEstimate estimate = estimate_error(validated_record().cases, kind_of(planned.scenario));
  result.expected_error = estimate.expected;
  result.error_scale = estimate.scale;
  return result;
}

}  // namespace cubesim
