#include "sim/checks/checks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/base/interruption.h"
#include "sim/checks/deadlocks.h"
#include "sim/checks/races.h"
#include "sim/checks/sync_audit.h"
#include "sim/checks/vector_barriers.h"
#include "sim/checks/wording.h"

namespace cubesim {
namespace checks {
namespace {

std::string unchecked_races(const std::string& why) {
  return fmt::format("Races were not checked in full: {}. A deadlock is still found while the kernel runs.", why);
}

Links link_steps(Steps& steps) {
  Links links;
  for (int core = 0; core < steps.cores(); ++core) link_within_core(steps, core, links);
  link_messages(steps, links);
  link_cross_core_flags(steps, links);
  return links;
}

std::vector<std::string> check_order(const Chip& chip, Steps& steps) {
  Links links = link_steps(steps);
  if (links.ambiguous_wait) {
    return {unchecked_races(
        fmt::format("the cross-core flag that {} waits for is set with both scopes; give each its own id",
                    line_text(steps, *links.ambiguous_wait)))};
  }
  const OrderGraph graph(steps.all.size(), std::move(links.edges));
  refuse_deadlocks(steps, links.starved, graph.cycle());

  const std::string crowded = unchecked_races("too many different regions overlap one another");
  const std::optional<RegionTable::Overlaps> overlaps = steps.regions.overlaps();
  if (!overlaps) return {crowded};
  RaceFinder finder(steps, *overlaps);
  SyncAudit audit(steps, links);
  VectorBarriers barriers(steps);
  walk_with_clocks(steps, graph, [&](StepId id, const StepClocks& clocks) {
    stop_if_interrupted();
    finder.visit(id, clocks.done);
    audit.visit(id, clocks);
    barriers.visit(id, clocks);
  });
  // Even the vendor's own source leaves some order to timing, so there a race is only a warning.
  std::vector<std::string> found = race_reports(steps, finder.races());
  if (!found.empty() && !steps.is_ascend_c()) {
    std::string report = fmt::format("{}", fmt::join(found, "\n"));
    // A flag that is left set is often the very one whose wait is missing.
    for (const std::string& clue : links.warnings.texts(steps)) report += "\n" + clue;
    throw KernelFault(report);
  }

  audit.add_warnings(links.warnings);
  if (finder.gave_up()) links.warnings.add("unchecked", 0, crowded);
  if (!finder.gave_up() && !chip.has_vector_registers && !steps.is_ascend_c())
    barriers.add_warnings(*overlaps, links.warnings);
  std::ranges::move(links.warnings.texts(steps), std::back_inserter(found));
  return found;
}

}  // namespace
}  // namespace checks

std::vector<std::string> check_workload(const Chip& chip, const Workload& workload, const CheckOptions& options) {
  checks::Steps steps = checks::record_steps(chip, workload, options);
  if (steps.complete) return checks::check_order(chip, steps);
  return {checks::unchecked_races(fmt::format(
      "the kernel has more than {} instructions, so check it on a smaller shape", options.max_instructions))};
}

}  // namespace cubesim
