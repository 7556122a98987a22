#include "models/scenario/steps/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/input/text.h"
#include "models/scenario/steps/sequence.h"

namespace cubesim {
namespace {

void add_for_step(const Step& step, const std::vector<std::string>& own, std::vector<std::string>& settings) {
  for (const std::string& setting : own) settings.push_back(fmt::format("steps.{}.{}", step.name, setting));
}

}  // namespace

std::string Step::kind() const {
  if (!workload) return description.empty() ? name : description;
  const std::string what = workload->headline();  // It may say no more than its sizes.
  const bool starts_with_a_word = !what.empty() && what.front() >= 'a' && what.front() <= 'z';
  return starts_with_a_word ? what : fmt::format("{} {}", workload->family().name, what);
}

const StepsSpec* steps_of(const Operator& workload) {
  const auto* steps = dynamic_cast<const StepsOperator*>(&workload);
  return steps != nullptr ? &steps->spec() : nullptr;
}

Scenario step_in_context(const Scenario& list, const std::string& name, const std::string& flag) {
  const StepsSpec* spec = steps_of(*list.workload);
  if (spec == nullptr) throw InputError({flag}, "", in_quotes(list.name) + " has no steps", "Leave the flag out");
  const auto step = std::ranges::find(spec->steps, name, &Step::name);
  if (step == spec->steps.end()) {
    std::vector<std::string> names;
    std::ranges::transform(spec->steps, std::back_inserter(names), &Step::name);
    throw InputError({flag}, "", "no step is named " + in_quotes(name), step_name_remedy(name, names));
  }
  if (!step->workload)
    throw InputError({flag}, "", in_quotes(name) + " is not simulated", "Name a step with a workload");
  Scenario scenario = list;
  scenario.name += ": " + name;
  scenario.description = step->description;
  scenario.workload = step->workload;
  scenario.measured = step->measured;
  scenario.source = step->source;
  scenario.context = {list.workload, static_cast<std::size_t>(step - spec->steps.begin()), list.name};
  return scenario;
}

Scenario whole_list(Scenario step) {
  const StepContext context = std::exchange(step.context, std::nullopt).value();
  StepsSpec list = *steps_of(*context.steps);
  list.steps[context.step].workload = step.workload;
  list.steps[context.step].measured = std::exchange(step.measured, std::nullopt);
  step.workload = std::make_shared<const StepsOperator>(std::move(list));
  step.name = context.list_name;
  step.description.clear();
  return step;
}

void forget_measurements(Scenario& scenario) {
  scenario.measured.reset();
  const StepsSpec* measured = steps_of(*scenario.workload);
  if (measured == nullptr) return;
  StepsSpec list = *measured;
  for (Step& step : list.steps) step.measured.reset();
  scenario.workload = std::make_shared<const StepsOperator>(std::move(list));
}

std::string step_name_remedy(const std::string& name, const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 20;
  const Names known(names.begin(), names.end());
  if (known.size() > kMostListed && !nearest_spelling(name, known))
    return "Use a name such as " + in_quotes(names.back());
  return printable(spelling_remedy(name, known));
}

Planned StepsOperator::plan(const Platform& chip, Findings& findings) const {
  const Sequence sequence = plan_sequence(spec(), chip, {}, findings);
  return {sequence.resolved, sequence.outline()};
}

std::string StepsOperator::headline() const {
  const std::size_t count = spec().steps.size();
  return phrases({{true, fmt::format("{} step{}", count, count == 1 ? "" : "s")},
                  {spec().repeat > 1, fmt::format("{} times", spec().repeat)}});
}

std::vector<Fact> StepsOperator::facts(std::span<const Tensor> /*tensors*/) const {
  const auto fixed = std::ranges::count(spec().steps, nullptr, &Step::workload);
  return {{"steps", phrases({{true, headline()},
                             {true, fmt::format("{:g} us apart", spec().gap.count)},
                             {fixed > 0, fmt::format("{} not simulated", fixed)}})}};
}

std::vector<std::string> StepsOperator::traits() const {
  std::vector<std::string> all;
  for (const Step& step : spec().steps) {
    for (std::string& trait : step.workload ? step.workload->traits() : std::vector<std::string>{}) {
      if (std::ranges::count(all, trait) == 0) all.push_back(std::move(trait));
    }
  }
  return all;
}

std::vector<Change> StepsOperator::changes_worth_trying(const Platform& chip) const {
  std::vector<Change> changes;
  for (const Step& step : spec().steps) {
    if (!step.workload) continue;
    for (const Change& own : step.workload->changes_worth_trying(chip))
      add_for_step(step, own.settings, changes.emplace_back(Change{step.name + ": " + own.meaning}).settings);
  }
  return changes;
}

std::vector<std::string> StepsOperator::library_settings() const {
  std::vector<std::string> settings;
  for (const Step& step : spec().steps) {
    if (step.workload) add_for_step(step, step.workload->library_settings(), settings);
  }
  return settings;
}

}  // namespace cubesim
