// Matches each wait on a cross-core flag to the sets that raise its counter.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "sim/checks/links.h"
#include "sim/checks/wording.h"

namespace cubesim::checks {
namespace {

constexpr std::size_t kLargestCount = 15;

// The cores that must all set a flag for each of the receivers to get one count.
struct Circuit {
  CrossCoreScope scope = CrossCoreScope::kGroup;
  std::vector<int> setters, receivers;
};

std::vector<Circuit> circuits_of(const Steps& steps) {
  std::map<CoreKind, std::vector<int>> kinds;
  std::map<int, std::map<CoreKind, std::vector<int>>> groups;
  for (int core = 0; core < steps.cores(); ++core) {
    kinds[steps.core(core).kind].push_back(core);
    groups[steps.core(core).group][steps.core(core).kind].push_back(core);
  }
  std::vector<Circuit> circuits;
  for (auto& [group, cores] : groups) {
    circuits.push_back({CrossCoreScope::kGroup, cores[CoreKind::kAic], cores[CoreKind::kAiv]});
    circuits.push_back({CrossCoreScope::kGroup, cores[CoreKind::kAiv], cores[CoreKind::kAic]});
  }
  for (const auto& [kind, cores] : kinds) circuits.push_back({CrossCoreScope::kAllOfKind, cores, cores});
  std::erase_if(circuits, [](const Circuit& circuit) { return circuit.setters.empty(); });
  return circuits;
}

class CrossCoreLinker {
 public:
  CrossCoreLinker(Steps& steps, Links& links) : steps_(steps), links_(links) {
    for (StepId id = 0; id < steps.all.size(); ++id) {
      const Step& step = steps[id];
      if (step.partner >= 0) {
        const bool sets = step.role == Role::kCrossCoreSet;
        Pair& pair = pairs_[{sets ? step.core : step.partner, sets ? step.partner : step.core, step.id}];
        (sets ? pair.sets : pair.waits).push_back(id);
        continue;
      }
      if (step.role == Role::kCrossCoreSet) sets_[{step.core, step.id, step.scope}].push_back(id);
      if (step.role == Role::kCrossCoreWait) waits_[{step.core, step.id}].push_back(id);
    }
  }

  void link() {
    for (const Circuit& circuit : circuits_of(steps_)) {
      for (int id = 0; id < kCrossCoreFlagIds; ++id) link_circuit(circuit, id);
    }
    for (const auto& [cores, pair] : pairs_) {
      match(pair.sets, pair.waits, std::get<0>(cores));
      if (pair.sets.size() > pair.waits.size()) warn_left_set(pair.sets.back());
    }
    for (const auto& [counter, waits] : waits_) {
      if (raised_.contains(counter)) continue;
      links_.starved.push_back(
          {waits.front(), fmt::format("nobody sets cross-core flag {} for this core", counter.second)});
    }
  }

 private:
  void link_circuit(const Circuit& circuit, int id) {
    const auto sets_of = [&](int core) -> const std::vector<StepId>& { return sets_[{core, id, circuit.scope}]; };
    const auto [fewest, most] = std::minmax_element(circuit.setters.begin(), circuit.setters.end(), [&](int a, int b) {
      return sets_of(a).size() < sets_of(b).size();
    });
    if (sets_of(*most).empty()) return;

    std::vector<StepId> counts = sets_of(*fewest);
    for (std::size_t n = 0; circuit.setters.size() > 1 && n < counts.size(); ++n) {
      counts[n] = static_cast<StepId>(steps_.all.size());
      steps_.all.push_back({.role = Role::kRendezvous});
      for (const int setter : circuit.setters) links_.edges.emplace_back(sets_of(setter)[n], counts[n]);
    }
    // A receiver that never waits is no fault: an AIC's flag reaches both AIVs even when it is meant for one.
    std::size_t taken = sets_of(*most).size();
    bool awaited = false;
    for (const int receiver : circuit.receivers) {
      const auto waits = waits_.find({receiver, id});
      if (waits == waits_.end()) continue;
      if (++raised_[waits->first] > 1) links_.ambiguous_wait = waits->second.front();
      match(counts, waits->second, *fewest);
      taken = std::min(taken, waits->second.size());
      awaited = true;
    }
    if (!awaited || taken < sets_of(*most).size()) warn_left_set(sets_of(*most).back());
  }

  void match(const std::vector<StepId>& counts, const std::vector<StepId>& waits, int slowest_setter) {
    for (std::size_t n = 0; n < std::min(counts.size(), waits.size()); ++n) {
      links_.edges.emplace_back(counts[n], waits[n]);
      if (n + kLargestCount < counts.size()) links_.counter_room.emplace_back(waits[n], counts[n + kLargestCount]);
    }
    if (waits.size() <= counts.size()) return;
    links_.starved.push_back(
        {waits[counts.size()],
         fmt::format("cross-core flag {} is waited for {} ({}), but {} {}", steps_[waits.front()].id,
                     times_text(waits.size()), lines_text(steps_, waits), core_text(steps_.core(slowest_setter)),
                     counts.empty() ? "never sets it" : "sets it only " + times_text(counts.size()))});
  }

  void warn_left_set(StepId id) {
    const Step& step = steps_[id];
    links_.warnings.add("left set", step.line,
                        fmt::format("{}cross-core flag {} of {} is left set at the end.", heading(steps_, step.line),
                                    step.id, core_text(steps_.core(step.core))));
  }

  struct Pair {
    std::vector<StepId> sets, waits;
  };
  using Counter = std::pair<int, int>;  // A core and an id.
  Steps& steps_;
  Links& links_;
  std::map<std::tuple<int, int, CrossCoreScope>, std::vector<StepId>> sets_;
  std::map<Counter, std::vector<StepId>> waits_;
  std::map<std::tuple<int, int, int>, Pair> pairs_;  // By the setter, the receiver and the id.
  std::map<Counter, int> raised_;                    // By how many circuits.
};

}  // namespace

void link_cross_core_flags(Steps& steps, Links& links) { CrossCoreLinker(steps, links).link(); }

}  // namespace cubesim::checks
