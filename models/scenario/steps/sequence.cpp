#include "models/scenario/steps/sequence.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "models/input/text.h"
#include "models/input/yaml_writer.h"
#include "models/scenario/plan.h"
#include "models/scenario/steps/links.h"
#include "models/scenario/steps/placement.h"

namespace cubesim {
namespace {

// A warning that many steps have is given once.
class StepWarnings {
 public:
  void add(const Step& step, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) steps_[warning].push_back(printable(step.name));
  }

  void report_to(Findings& findings) const {
    constexpr std::size_t kMostNames = 3;
    for (const auto& [warning, steps] : steps_) {
      const std::string more = fmt::format("{} more", steps.size() - kMostNames);
      Names names(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(std::min(steps.size(), kMostNames)));
      if (steps.size() > kMostNames) names.emplace_back(more);
      findings.warn(fmt::format("{}: {}", listed(names, "and"), warning));
    }
  }

 private:
  std::map<std::string, std::vector<std::string>> steps_;
};

StepKernel plan_step(const Step& step, const Platform& chip, std::vector<std::string>& warnings) {
  Findings findings(step.source, warnings);
  auto [resolved, workload, launches] = step.workload->plan(chip, findings);
  if (!launches.empty()) {
    const std::string key = fmt::format("{}.launch", resolved->family().name);
    findings.refuse(key, fmt::format("a step is one launch, and this program has {}", launches.size()),
                    "Pick one, as in launch: 1");
  }
  check_instruction_limit(workload.estimated_instructions, step.source.document);
  TensorRoles roles = roles_of(workload, resolved->demand(chip));
  return {std::move(resolved), std::move(workload), std::move(roles)};
}

void plan_kernels(StepsSpec& list, const Platform& chip, Sequence& sequence, Findings& findings) {
  struct Known {
    std::size_t kernel = 0;
    std::vector<std::string> warnings;
  };
  std::map<std::string, Known> known;
  StepWarnings warnings;
  sequence.launches.resize(list.steps.size());
  for (std::size_t index = 0; index < list.steps.size(); ++index) {
    Step& step = list.steps[index];
    if (!step.workload) continue;
    Node keys = map_node();
    step.workload->write(keys);
    const auto [entry, is_new] = known.try_emplace(json_line(keys), Known{sequence.kernels.size()});
    if (is_new) sequence.kernels.push_back(plan_step(step, chip, entry->second.warnings));
    sequence.launches[index].kernel = entry->second.kernel;
    step.workload = sequence.kernel_of(index).resolved;
    warnings.add(step, entry->second.warnings);
  }
  warnings.report_to(findings);
}

// A name without a step is of the first.
void preload(const std::string& name, const StepsSpec& list, Sequence& sequence, Findings& findings) {
  for (std::size_t step = 0; step < list.steps.size(); ++step) {
    const std::vector<Tensor>& tensors = sequence.kernel_of(step).workload.tensors;
    for (std::size_t tensor = 0; tensor < tensors.size(); ++tensor) {
      const std::string& own = tensors[tensor].name;
      if (name != list.steps[step].name + "." + own && (step > 0 || folded(name) != folded(own))) continue;
      Tensor& stored = sequence.storages[sequence.launches[step].storages[tensor]].tensor;
      if (stored.bypasses_l2) findings.inert("l2: [" + name + "]", "that tensor bypasses L2");
      stored.starts_in_l2 = !stored.bypasses_l2;
      return;
    }
  }
  findings.refuse("l2", "no step has the tensor " + in_quotes(name), "Write STEP.TENSOR, such as up.a");
}

}  // namespace

Workload Sequence::outline() const {
  Workload all;
  std::set<std::tuple<CoreKind, int, int>> cores;
  for (const StepKernel& kernel : kernels) {
    all.estimated_instructions += kernel.workload.estimated_instructions;
    if (!kernel.resolved) continue;
    for (const auto& [core, program] : kernel.workload.programs) cores.emplace(core.kind, core.group, core.lane);
  }
  std::map<CoreKind, int> counts;
  for (const auto& [kind, group, lane] : cores) all.programs.push_back({{kind, counts[kind]++, group, lane}});
  return all;
}

Sequence plan_sequence(StepsSpec list, const Platform& chip, const InitialL2& l2, Findings& findings) {
  Sequence sequence{.warm_l2 = l2.warm};
  plan_kernels(list, chip, sequence, findings);
  const std::vector<Link> links = link_steps(list, chip, sequence);
  place_tensors(list, links, chip, sequence);
  for (const std::string& name : l2.tensors) preload(name, list, sequence, findings);
  sequence.resolved = std::make_shared<const StepsOperator>(std::move(list));
  return sequence;
}

}  // namespace cubesim
