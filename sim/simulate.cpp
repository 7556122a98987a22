#include "sim/simulate.h"

#include "sim/recording/line_recorder.h"
#include "sim/served_order.h"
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
  const Chip& chip = planned.scenario.chip;
  const std::vector<std::string> found = check_users_workload(chip, planned.workload);
  LineRecorder lines(planned.workload);
  const RunOptions watched = lines.watching(options);
  Result result = result_of(
      planned, planned.sequence ? replay_in_context(planned, watched) : replay(chip, planned.workload, watched));
  lines.add_to(result.lines);
  result.warnings.insert(result.warnings.begin() + std::ssize(planned.warnings), found.begin(), found.end());
  return result;
}

Result result_of(const Plan& planned, RunCounters counters) {
  Result result{.scenario = planned.scenario, .tensors = planned.workload.tensors, .warnings = planned.warnings};
  result.counters = std::move(counters);
  result.source = planned.workload.source;
  result.summary = summarize(planned.scenario.chip, result.counters);
  if (auto warning = validated_record().warning_for(planned.scenario)) result.warnings.push_back(std::move(*warning));
  const ErrorEstimate estimate = estimate_error(validated_record().cases, kind_of(planned.scenario));
  result.expected_error = estimate.expected;
  result.error_scale = estimate.scale;
  return result;
}

}  // namespace cubesim
