#include "sim/simulate.h"

#include <fmt/core.h>

#include "models/input/limits.h"
#include "sim/checks/checks.h"
#include "sim/trust/record.h"

namespace cubesim {

void check_instruction_limit(const Plan& planned) {
  const std::int64_t instructions = planned.workload.estimated_instructions;
  if (instructions <= limit_value(Limit::kInstructions)) return;
  refuse_over_limit(Limit::kInstructions, planned.scenario.source.document, "",
                    fmt::format("the kernel has about {:.2g} instructions", static_cast<double>(instructions)));
}

Result simulate(const Scenario& scenario, const RunOptions& options) { return simulate(plan(scenario), options); }

Result simulate(const Plan& planned, const RunOptions& options) {
  check_instruction_limit(planned);
  Result result{.scenario = planned.scenario, .tensors = planned.workload.tensors, .warnings = planned.warnings};
  if (const SourceText* source = planned.workload.source.get()) {
    const std::vector<std::string> found = check_workload(planned.scenario.chip, planned.workload, {.source = source});
    result.warnings.insert(result.warnings.end(), found.begin(), found.end());
  }
  result.counters = replay(planned.scenario.chip, planned.workload, options);
  result.summary = summarize(planned.scenario.chip, result.counters);
  if (auto warning = validated_record().warning_for(planned.scenario)) result.warnings.push_back(std::move(*warning));
  const ErrorEstimate estimate = estimate_error(validated_record().cases, kind_of(planned.scenario));
  result.expected_error = estimate.expected;
  result.error_scale = estimate.scale;
  return result;
}

}  // namespace cubesim
