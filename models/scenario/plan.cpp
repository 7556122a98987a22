#include "models/scenario/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/chip/catalog.h"
#include "models/input/limits.h"
#include "models/operators/family.h"
#include "models/scenario/steps/sequence.h"

namespace cubesim {
namespace {

// L2's bandwidth is given for each AIC, which a user who takes cores away may not expect.
void warn_of_scaled_l2(const Chip& chip, Findings& findings) {
  constexpr const char* kRate = "l2_bytes_per_cycle_per_aic";
  const std::optional<Chip> base = find_builtin_chip(chip.base);
  if (!base || chip.aics == base->aics || chip.value(kRate) != base->value(kRate)) return;
  findings.warn(fmt::format(
      "chip.aics: L2's bandwidth follows the cores, so with {} AICs it is {:.0f}% of the {}'s. To keep it, set {} to "
      "{:.4g} and scale the rate of writes alike, or keep the chip and use fewer of its cores.",
      chip.aics, 100.0 * chip.aics / base->aics, base->name, kRate, chip.value(kRate) * base->aics / chip.aics));
}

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

void plan_context(Plan& planned) {
  const Scenario& scenario = planned.scenario;
  const StepsSpec list = *steps_of(*whole_list(scenario).workload);
  std::vector<std::string> of_other_steps;
  Findings findings(scenario.source, of_other_steps);
  planned.sequence = std::make_shared<const Sequence>(plan_sequence(list, scenario.chip, scenario.l2, findings));
  // Lower bounds need to know what may be in L2.
  planned.workload.warm_l2 = scenario.l2.warm;
  const std::vector<std::size_t>& places = planned.sequence->launches[scenario.context.value().step].storages;
  for (std::size_t tensor = 0; tensor < places.size(); ++tensor) {
    const Storage& storage = planned.sequence->storages[places[tensor]];
    planned.workload.tensors[tensor].starts_in_l2 = storage.is_reused || storage.tensor.starts_in_l2;
  }
}

}  // namespace

void check_instruction_limit(std::int64_t instructions, const Location& where) {
  if (instructions <= limit_value(Limit::kInstructions)) return;
  refuse_over_limit(Limit::kInstructions, where, "",
                    fmt::format("the kernel has about {:.2g} instructions", static_cast<double>(instructions)));
}

Plan plan(const Scenario& scenario) {
  Plan planned{.scenario = scenario, .warnings = scenario.warnings};
  planned.warnings.insert(planned.warnings.end(), scenario.chip.warnings.begin(), scenario.chip.warnings.end());
  Findings findings(scenario.source, planned.warnings);
  warn_of_scaled_l2(scenario.chip, findings);
  if (const StepsSpec* list = steps_of(*scenario.workload)) {
    planned.sequence = std::make_shared<const Sequence>(plan_sequence(*list, scenario.chip, scenario.l2, findings));
    planned.scenario.workload = planned.sequence->resolved;
    planned.workload = planned.sequence->outline();
    return planned;
  }
  auto [resolved, workload, launches] = scenario.workload->plan(scenario.chip, findings);
  planned.scenario.workload = std::move(resolved);
  if (!launches.empty()) {
    StepsSpec list;
    for (const auto& [name, launch] : launches)
      list.steps.push_back({.name = name, .workload = launch, .source = scenario.source});
    std::vector<std::string> repeated;
    Findings of_launches(scenario.source, repeated);
    planned.sequence = std::make_shared<const Sequence>(plan_sequence(list, scenario.chip, scenario.l2, of_launches));
    planned.workload = planned.sequence->outline();
    return planned;
  }
  planned.workload = std::move(workload);
  scenario.context ? plan_context(planned) : set_initial_l2(planned.scenario, planned.workload, findings);
  return planned;
}

Scenario expanded(const Plan& planned) {
  Scenario scenario = planned.scenario;
  if (std::exchange(scenario.context, std::nullopt)) scenario.l2 = {};
  if (planned.workload.source && !planned.workload.source->is_ascend_c()) return scenario;
  if (planned.sequence && !planned.scenario.context)
    scenario.source.refuse("steps", "a kernel is one launch, and this is a list", "Pick one with --step NAME");
  scenario.workload = written_out(planned.workload, scenario.source.document);
  scenario.measured.reset();  // It would not hold for an edited kernel.
  return scenario;
}

}  // namespace cubesim
