#include "sim/studies/headroom.h"

#include <fmt/format.h>

#include <sstream>

#include "sim/simulate.h"
#include "sim/studies/peak_time.h"

namespace cubesim {
namespace {

std::string simulate_for_headroom(const Scenario& scenario) {
  const Result result = simulate(scenario);
  const PeakTime floor = peak_time(result);
  return fmt::format("{} {} {}", result.duration().count, floor.time.count, floor.limit);
}

}  // namespace

HeadroomRanking rank_headroom(const std::vector<ImportedOperator>& operators, std::size_t count,
                              const PoolOptions& options) {
  std::vector<const ImportedOperator*> longest;
  longest.reserve(operators.size());
  for (const ImportedOperator& found : operators) longest.push_back(&found);
  std::stable_sort(longest.begin(), longest.end(),
                   [](const auto* a, const auto* b) { return a->total_time > b->total_time; });
  count = std::min(count, longest.size());

  HeadroomRanking ranking{.unranked = longest.size() - count};
  for (std::size_t index = count; index < longest.size(); ++index) ranking.unranked_time += longest[index]->total_time;
  const std::vector<JobOutcome> outcomes = run_jobs(
      count, [&](std::size_t index) { return simulate_for_headroom(longest[index]->scenario); }, options);
  for (std::size_t index = 0; index < count; ++index) {
    const ImportedOperator& found = *longest[index];
    if (!outcomes[index].done()) {
      ranking.failures.push_back(found.scenario.name + " is not ranked: " + outcomes[index].reason);
      continue;
    }
    Headroom& row = ranking.rows.emplace_back(Headroom{found.scenario.name, found.launches, found.measured});
    std::istringstream(outcomes[index].bytes) >> row.simulated.count >> row.floor.count >> row.floor_limit;
  }
  std::stable_sort(ranking.rows.begin(), ranking.rows.end(),
                   [](const Headroom& a, const Headroom& b) { return a.won_at(a.floor) > b.won_at(b.floor); });
  return ranking;
}

}  // namespace cubesim
