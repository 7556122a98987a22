#include "plots/figures.h"

#include <algorithm>

#include "plots/units_text.h"

namespace cubesim {

Microseconds path_time(const Result& result, Cause cause) {
  return result.counters.critical_path[cause] / result.scenario.chip.clock;
}

std::vector<Microseconds> conflict_stall_by_tensor(const Result& result) {
  Cycles total;
  for (const CoreCounters& core : result.counters.cores) total += core.conflict_stall;
  const Microseconds mean{result.summary["address_conflict_stall_us"]};
  std::vector<Microseconds> stalls(result.tensors.size());
  for (const CoreCounters& core : result.counters.cores) {
    for (std::size_t tensor = 0; tensor < std::min(stalls.size(), core.conflict_stall_by_tensor.size()); ++tensor) {
      stalls[tensor] += mean * ratio(core.conflict_stall_by_tensor[tensor], total);
    }
  }
  return stalls;
}

double gain_over(const Result& baseline, const Result& other) {
  return ratio(baseline.duration() - other.duration(), baseline.duration());
}

std::string expected_error_text(const Result& result) {
  return result.expected_error ? "+- " + percent_text(*result.expected_error) : "(error unknown)";
}

std::ptrdiff_t cores_used(const Result& result, CoreKind kind) {
  return std::ranges::count(result.counters.cores, kind, [](const CoreCounters& core) { return core.core.kind; });
}

double gigabytes_per_second(BytesPerCycle rate, Gigahertz clock) { return rate.count * clock.count; }

}  // namespace cubesim
