// Two accesses to the same bytes, one a write, that nothing orders.
#pragma once

#include <map>
#include <tuple>

#include "sim/checks/clocks.h"

namespace cubesim::checks {

struct Touch {
  StepId step = 0;
  Access access;
};

struct Race {
  Touch first, second;  // In the order of the programs.
};

class RaceFinder {
 public:
  RaceFinder(const Steps& steps, const RegionTable::Overlaps& overlaps);

  void visit(StepId id, const Clock& clock);      // In a topological order.
  [[nodiscard]] std::vector<Race> races() const;  // The earliest for each pair of lines, earliest first.
  [[nodiscard]] bool gave_up() const { return comparisons_left_ < 0; }

 private:
  void compare(const Touch& touch, const Clock& clock);
  void remember(const Touch& touch, const Clock& clock);
  void add_race(Touch first, Touch second);

  const Steps& steps_;
  const RegionTable::Overlaps& overlaps_;
  std::vector<std::vector<Touch>> latest_;  // For each region, the touches that no later one stands in for.
  std::map<std::tuple<int, int, int, int>, Race> races_;
  std::int64_t comparisons_left_ = 1'000'000'000;
};

// "add reads bytes 0 to 63 of UB that exp writes"
std::string conflict_text(const Steps& steps, const Race& race);
// Each race with its lines and the flags that would order them.
std::vector<std::string> race_reports(const Steps& steps, const std::vector<Race>& races);

}  // namespace cubesim::checks
