#include "models/scenario/plan.h"

#include <algorithm>

#include "models/operators/family.h"

namespace cubesim {
namespace {

void set_initial_l2(Scenario& scenario, Workload& workload, Findings& findings) {
  workload.warm_l2 = scenario.l2.warm;
  for (std::string& name : scenario.l2.tensors) {
    if (!workload.source) name = lower_case(name);  // Only a user's own names have a letter case.
    const auto tensor = std::ranges::find(workload.tensors, name, &Tensor::name);
    if (tensor == workload.tensors.end()) {
      std::string names;
      for (const Tensor& known : workload.tensors) names += (names.empty() ? "" : ", ") + known.name;
      findings.refuse("l2", "the workload has no tensor " + name, "Its tensors are: " + names);
    }
    if (tensor->bypasses_l2) findings.inert("l2: [" + name + "]", "that tensor bypasses L2");
    tensor->starts_in_l2 = !tensor->bypasses_l2;
  }
}

}  // namespace

Plan plan(const Scenario& scenario) {
  Plan planned{.scenario = scenario, .warnings = scenario.warnings};
  planned.warnings.insert(planned.warnings.end(), scenario.chip.warnings.begin(), scenario.chip.warnings.end());
  Findings findings(scenario.source, planned.warnings);
  auto [resolved, workload] = scenario.workload->plan(scenario.chip, findings);
  planned.scenario.workload = std::move(resolved);
  planned.workload = std::move(workload);
  set_initial_l2(planned.scenario, planned.workload, findings);
  return planned;
}

Scenario expanded(const Plan& planned) {
  Scenario scenario = planned.scenario;
  if (planned.workload.source) return scenario;
  scenario.workload = written_out(planned.workload, scenario.source.document);
  scenario.measured.reset();  // It would not hold for an edited kernel.
  return scenario;
}

}  // namespace cubesim
