// The released predict.h and result.h.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "api/released/convert.h"
#include "sim/checks/checks.h"
#include "sim/simulate.h"

namespace cubesim::released {
namespace {

[[noreturn]] void refuse_built(const std::string& key, const std::string& problem, const std::string& remedy) {
  throw InputError({}, key, problem, remedy);
}

// The reader holds every rule on a scenario's values, so one that was built in code is written out and read back.
void check_built_values(Scenario scenario) {
  if (scenario.chip.parameters.empty()) refuse_built("chip", "it is not set", "Start from builtin_chip()");
  if (scenario.name.empty()) scenario.name = "scenario";
  try {
    parse_scenario(to_yaml(scenario));
  } catch (const InputError& error) {
    refuse_built("", error.reason().substr(0, error.reason().find_last_not_of('.') + 1), "");
  }
}

void check_built_tensors(const Chip& chip, const Workload& workload) {
  double bytes = 0;
  for (const Tensor& tensor : workload.tensors) {
    if (tensor.rows < 1 || tensor.cols < 1) refuse_built("tensors", "'" + tensor.name + "' is empty", "");
    bytes += static_cast<double>(tensor.rows) * static_cast<double>(tensor.cols) *
             static_cast<double>(size_of(tensor.dtype).count);
  }
  if (bytes > static_cast<double>(chip.hbm_size.count)) refuse_built("tensors", "they do not fit in HBM", "");
}

void check_built_cores(const Chip& chip, const Workload& workload) {
  if (workload.programs.empty()) refuse_built("programs", "there are none", "");
  std::set<std::tuple<CoreKind, int, int>> taken;
  const CoreId* previous = nullptr;
  for (const auto& [core, program] : workload.programs) {
    const bool follows = previous != nullptr && previous->kind == core.kind;
    const bool in_order =
        core.index == (follows ? previous->index + 1 : 0) && (previous == nullptr || *previous < core);
    const int lanes = core.kind == CoreKind::kAic ? 1 : chip.aivs / chip.aics;
    const bool on_chip = core.group >= 0 && core.group < chip.aics && core.lane >= 0 && core.lane < lanes;
    if (!program || !in_order || !on_chip || !taken.emplace(core.kind, core.group, core.lane).second) {
      refuse_built(
          "programs", fmt::format("{} {} is misplaced or has no program", name_of(core.kind), core.index),
          fmt::format("List the AICs and then the AIVs, each numbered from 0, with a group below {} and a lane "
                      "of their own in it",
                      chip.aics));
    }
    previous = &core;
  }
}

}  // namespace

Result predict(const Scenario& scenario, const PredictOptions& options) {
  check_built_values(scenario);
  cubesim::Plan planned = cubesim::plan(converted<cubesim::Scenario>(scenario));
  if (options.check_ordering && !planned.workload.source) {
    check_instruction_limit(planned);
    for (std::string& warning : check_workload(planned.scenario.chip, planned.workload))
      planned.warnings.push_back(std::move(warning));
  }
  return converted<Result>(simulate(planned));
}

Result predict(const Chip& chip, const Workload& workload, const PredictOptions& options) {
  Result result{.scenario = {.name = "workload", .chip = chip, .workload = KernelSpec{"# Built in code.\n"}},
                .tensors = workload.tensors};
  check_built_values(result.scenario);
  check_built_tensors(chip, workload);
  check_built_cores(chip, workload);
  const auto platform = converted<Platform>(chip);
  const auto programs = converted<cubesim::Workload>(workload);
  if (options.check_ordering) {
    result.warnings = check_workload(platform, programs);
  } else {
    check_workload(platform, programs, {.max_instructions = 0});  // The machine relies on legal instructions.
  }
  const cubesim::RunCounters counters = replay(platform, programs);
  convert(counters, result.counters);
  convert(cubesim::summarize(platform, counters), result.summary);
  return result;
}

double Summary::operator[](std::string_view key) const { return converted<cubesim::Summary>(*this)[key]; }

std::span<const std::string_view> summary_keys() { return cubesim::summary_keys(); }

Summary summarize(const Chip& chip, const RunCounters& counters) {
  return converted<Summary>(cubesim::summarize(converted<Platform>(chip), converted<cubesim::RunCounters>(counters)));
}

std::vector<Figure> core_figures(const Chip& chip, const RunCounters& counters, const CoreCounters& core) {
  return converted<std::vector<Figure>>(cubesim::core_figures(
      converted<Platform>(chip), converted<cubesim::RunCounters>(counters), converted<cubesim::CoreCounters>(core)));
}

}  // namespace cubesim::released
