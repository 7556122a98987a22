#include "sim/checks/deadlocks.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/checks/wording.h"

namespace cubesim::checks {
namespace {

constexpr std::size_t kCycleRowsShown = 24;

std::string starvation_report(const Steps& steps, const std::vector<Starved>& starved) {
  std::vector<Starved> sorted = starved;
  std::sort(sorted.begin(), sorted.end(), [](const Starved& a, const Starved& b) { return a.wait < b.wait; });
  Findings reports;
  for (const auto& [wait, reason] : sorted) {
    const int line = steps[wait].line;
    if (reports.has("starved", line)) continue;
    reports.add("starved", line,
                fmt::format("{}deadlock: {}.{}\n", heading(steps, line), reason, step_row(steps, wait)));
  }
  std::string report;
  for (const std::string& text : reports.texts(steps)) report += text;
  return report;
}

// Keeps the steps at which the cycle enters or leaves a pipe, from the first wait on.
std::vector<StepId> turning_points(const Steps& steps, std::vector<StepId> cycle) {
  std::erase_if(cycle, [&](StepId id) { return steps[id].role == Role::kRendezvous; });
  std::reverse(cycle.begin(), cycle.end());
  const auto same_pipe = [&](std::size_t a, std::size_t b) {
    const Step& first = steps[cycle[a % cycle.size()]];
    const Step& second = steps[cycle[b % cycle.size()]];
    return first.core == second.core && first.pipe == second.pipe;
  };
  std::vector<StepId> points;
  for (std::size_t at = 0; at < cycle.size(); ++at) {
    if (!same_pipe(at, at + 1) || !same_pipe(at, at + cycle.size() - 1)) points.push_back(cycle[at]);
  }
  if (points.empty()) points = cycle;
  std::rotate(points.begin(), std::min_element(points.begin(), points.end()), points.end());
  return points;
}

std::string cycle_report(const Steps& steps, const std::vector<StepId>& cycle) {
  const std::vector<StepId> points = turning_points(steps, cycle);
  std::string report = heading(steps, steps[points.front()].line) +
                       "deadlock: a cycle of waits. Each of these waits for the next, and the last for the first.";
  for (std::size_t at = 0; at < std::min(points.size(), kCycleRowsShown); ++at) report += step_row(steps, points[at]);
  if (points.size() > kCycleRowsShown) report += fmt::format("\n  and {} more", points.size() - kCycleRowsShown);
  return report + "\n";
}

}  // namespace

void refuse_deadlocks(const Steps& steps, const std::vector<Starved>& starved, const std::vector<StepId>& cycle) {
  std::string report = starvation_report(steps, starved) + (cycle.empty() ? "" : cycle_report(steps, cycle));
  if (report.empty()) return;
  report.pop_back();
  throw KernelFault(report);
}

}  // namespace cubesim::checks
