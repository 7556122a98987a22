#include "cli/study_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "models/scenario/steps/steps.h"

namespace cubesim {

PoolOptions pool_options(const Arguments& arguments, ProgressBar& bar) {
  return {.workers = worker_count(arguments), .progress = [&bar](std::size_t done, std::size_t total) {
            bar.update(static_cast<double>(done) / static_cast<double>(total), fmt::format("{} of {}", done, total));
          }};
}

std::vector<std::string> with_varied_files(std::vector<std::string> files, const std::vector<SweepAxis>& axes) {
  for (const SweepAxis& axis : axes) {
    if (folded(axis.key) == "chip") files.insert(files.end(), axis.values.begin(), axis.values.end());
  }
  return files;
}

std::vector<Scenario> measured_scenarios(const Inputs& inputs) {
  std::vector<Scenario> scenarios = inputs.scenarios();
  const SourceMap first = scenarios.front().source;
  const bool is_a_list = steps_of(*scenarios.front().workload) != nullptr;
  const std::size_t skipped = std::erase_if(scenarios, [](const Scenario& scenario) { return !scenario.measured; });
  if (scenarios.empty()) {
    first.refuse("measured", "no scenario says what silicon took",
                 is_a_list ? "Add `measured` for the whole list; `cubesim run` compares each step with its own"
                           : "Add a line such as `measured: {task_duration_us: 98.7}`");
  }
  if (skipped > 0) print_note(fmt::format("Scenarios skipped for having no `measured`: {}", skipped));
  std::set<std::string> warnings;  // Many scenarios may share a chip file.
  for (const Scenario& scenario : scenarios) {
    warnings.insert(scenario.warnings.begin(), scenario.warnings.end());
    warnings.insert(scenario.chip.warnings.begin(), scenario.chip.warnings.end());
  }
  std::ranges::for_each(warnings, print_warning);
  return scenarios;
}

std::optional<std::string> partial_path(const std::string& output) {
  std::error_code ignored;
  const bool special = std::filesystem::is_other(output, ignored) || output.starts_with("/dev/std") ||
                       output.starts_with("/dev/fd/") || output.starts_with("/proc/");
  return output == "-" || special ? std::nullopt : std::optional(output + ".partial");
}

void remove_partial(const std::string& output) {
  std::error_code ignored;
  if (const auto partial = partial_path(output)) std::filesystem::remove(*partial, ignored);
}

}  // namespace cubesim
