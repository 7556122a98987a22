#include "sim/checks/races.h"

#include <algorithm>

namespace cubesim::checks {
namespace {

bool uses_conflict(Use a, Use b) { return a != b || a == Use::kWrite; }

// On one core the race whose accesses are nearest says best where a flag is missing.
bool is_earlier_race(const Race& a, const Race& b) {
  return std::tie(a.second.step, b.first.step) < std::tie(b.second.step, a.first.step);
}

}  // namespace

RaceFinder::RaceFinder(const Steps& steps, const RegionTable::Overlaps& overlaps)
    : steps_(steps), overlaps_(overlaps), latest_(overlaps_.size()) {}

void RaceFinder::visit(StepId id, const Clock& clock) {
  if (steps_[id].role != Role::kWork || gave_up()) return;
  for (const Access& access : steps_.accesses_of(id)) {
    if (overlaps_[access.region].empty()) continue;
    compare({id, access}, clock);
    remember({id, access}, clock);
  }
}

void RaceFinder::compare(const Touch& touch, const Clock& clock) {
  for (const RegionId region : overlaps_[touch.access.region]) {
    comparisons_left_ -= 1 + std::ssize(latest_[region]);
    for (const Touch& other : latest_[region]) {
      const int core = steps_[other.step].core;
      if (uses_conflict(touch.access.use, other.access.use) && !clock.knows(other.step, steps_[other.step]) &&
          (core != steps_[touch.step].core || !steps_.is_outlined[core])) {
        add_race(other, touch);
      }
    }
  }
}

// Whatever races with an earlier touch also races with a later one of the same use, or with a later write.
void RaceFinder::remember(const Touch& touch, const Clock& clock) {
  std::vector<Touch>& latest = latest_[touch.access.region];
  std::erase_if(latest, [&](const Touch& other) {
    return (touch.access.use == Use::kWrite || touch.access.use == other.access.use) &&
           clock.knows(other.step, steps_[other.step]);
  });
  latest.push_back(touch);
}

void RaceFinder::add_race(Touch first, Touch second) {
  constexpr std::int64_t kCostOfARace = 200;  // A kernel that is full of races needs no full search.
  comparisons_left_ -= kCostOfARace;
  if (second.step < first.step) std::swap(first, second);
  const Step& a = steps_[first.step];
  const Step& b = steps_[second.step];
  const Race race{first, second};
  Race& kept = races_.try_emplace({a.line, a.call, b.line, b.call}, race).first->second;
  if (is_earlier_race(race, kept)) kept = race;
}

std::vector<Race> RaceFinder::races() const {
  std::vector<Race> found;
  found.reserve(races_.size());
  for (const auto& [lines, race] : races_) found.push_back(race);
  std::sort(found.begin(), found.end(), is_earlier_race);
  return found;
}

}  // namespace cubesim::checks
