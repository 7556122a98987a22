#include "models/scenario/plan.h"

#include <algorithm>

#include "models/operators/copy/copy.h"
#include "models/operators/kernel/kernel.h"
#include "models/operators/matmul/matmul.h"
#include "models/operators/matmul/rules.h"

namespace cubesim {
namespace {

Workload planned_workload(Scenario& scenario, Findings& findings) {
  if (auto* matmul = std::get_if<MatmulSpec>(&scenario.workload)) {
    Workload workload = matmul_workload(resolve_matmul(*matmul, scenario.chip, findings));
    double bytes = 0;
    for (const Tensor& tensor : workload.tensors)
      bytes += static_cast<double>(tensor.rows) * static_cast<double>(tensor.pitch().count);
    check_fits_hbm(bytes, scenario.chip, "matmul", scenario.source);
    return workload;
  }
  if (auto* copy = std::get_if<CopySpec>(&scenario.workload))
    return copy_workload(*copy, scenario.chip, scenario.source);
  return compile_kernel(std::get<KernelSpec>(scenario.workload), scenario.chip);
}

void set_initial_l2(const Scenario& scenario, Workload& workload, Findings& findings) {
  workload.warm_l2 = scenario.l2.warm;
  for (const std::string& name : scenario.l2.tensors) {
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
  Plan planned{.scenario = scenario};
  Findings findings(scenario.source, planned.warnings);
  planned.workload = planned_workload(planned.scenario, findings);
  set_initial_l2(scenario, planned.workload, findings);
  return planned;
}

}  // namespace cubesim
