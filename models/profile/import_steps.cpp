#include "models/profile/import_steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "models/input/limits.h"
#include "models/input/text.h"
#include "models/profile/inferred_inputs.h"
#include "models/scenario/plan.h"

namespace cubesim {
namespace {

void account_for_streams(const std::vector<const ProfiledTask*>& tasks, ImportedSteps& made) {
  Microseconds overlap;
  Microseconds idle;
  const ProfiledTask* last_to_end = tasks.front();
  for (const ProfiledTask* task : std::span(tasks).subspan(1)) {
    const Microseconds pause =
        Microseconds{static_cast<double>(task->start.value() - last_to_end->start.value())} - last_to_end->duration;
    const Microseconds shared = std::min(task->duration, Microseconds{} - pause);
    if (pause > Microseconds{}) idle += pause;
    if (shared > Microseconds{} && task->stream != last_to_end->stream) overlap += shared;
    if (shared < task->duration) last_to_end = task;
  }
  made.overlap = overlap;
  made.idle = idle;
}

std::string name_for(const ProfiledTask& task) {
  std::string type = lower_case(task.type);
  std::erase_if(type, [](char letter) {
    return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9') && letter != '_';
  });
  type.erase(type.find_last_not_of('_') + 1);
  return fmt::format("{}-{}", type.empty() ? "task" : type, task.line);
}

}  // namespace

ImportedSteps import_steps(const Profile& profile, const Import& imported) {
  const Scenario& first = imported.operators.front().scenario;
  ImportedSteps made{
      {.name = repaired_utf8(std::filesystem::path(first.source.document.file).stem().string()),
       .description = "Imported from " + first.measured.value().source + ". A step's name ends in its line there.",
       .chip = first.chip}};
  std::vector<const ProfiledTask*> tasks;
  for (const ProfiledTask& task : profile.tasks) tasks.push_back(&task);
  if (std::ranges::all_of(tasks, [](const ProfiledTask* task) { return task->start.has_value(); })) {
    std::ranges::stable_sort(tasks, {}, &ProfiledTask::start);
    account_for_streams(tasks, made);
  }

  std::map<std::size_t, StepKernel> kernels;
  for (const ImportedOperator& found : imported.operators) {
    Plan planned = plan(found.scenario);
    if (planned.workload.estimated_instructions > limit_value(Limit::kInstructions)) continue;
    TensorRoles roles = roles_of(planned.workload, planned.scenario.workload->demand(first.chip));
    kernels[found.index] = {found.scenario.workload, std::move(planned.workload), std::move(roles)};
  }

  StepsSpec list;
  InputInference inference(first.chip);
  for (const ProfiledTask* task : tasks) {
    Step& step = list.steps.emplace_back(Step{name_for(*task)});
    const auto kernel = task->recognised ? kernels.find(*task->recognised) : kernels.end();
    if (kernel == kernels.end()) {
      step.description = task->type + (task->is_communication ? " (communication)" : "");
      step.fixed = task->duration;
      if (task->is_communication) made.communication += task->duration;
    } else {
      const std::vector<std::string>& assumptions = profile.operators[kernel->first].recognised.assumptions;
      step.workload = kernel->second.resolved;
      step.measured = Measured{.figures = {{"task_duration_us", task->duration.count}},
                               .confidence = first.measured->confidence,
                               .note = fmt::format("{}", fmt::join(assumptions, " "))};
      for (const std::string& assumption : assumptions) ++made.assumptions[assumption];
      ++made.simulated;
      made.simulated_time += task->duration;
    }
    inference.connect(*task, kernel == kernels.end() ? nullptr : &kernel->second, step);
    made.linked += step.inputs.empty() ? 0 : 1;
  }
  made.scenario.workload = std::make_shared<const StepsOperator>(std::move(list));
  return made;
}

}  // namespace cubesim
