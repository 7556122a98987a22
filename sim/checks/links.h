// What each step must wait for: its pipe, the scalar unit, flags, barriers, the unit flag and messages.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/checks/steps.h"

namespace cubesim::checks {

using Edge = std::pair<StepId, StepId>;  // The first is done before the second starts.

// One finding for each line and kind, however many cores or rounds meet it.
class Findings {
 public:
  [[nodiscard]] bool has(std::string_view kind, int line) const { return texts_.contains({kind, line}); }
  void add(std::string_view kind, int line, const std::string& text) { texts_.try_emplace({kind, line}, text); }
  [[nodiscard]] std::vector<std::string> texts(
      const Steps& steps) const;  // The first few of each kind that the user can mend.

 private:
  std::map<std::pair<std::string_view, int>, std::string> texts_;
};

struct Starved {
  StepId wait = 0;
  std::string reason;
};

struct Links {
  std::vector<Edge> edges;
  std::vector<Starved> starved;          // The first wait for each signal that never comes.
  std::vector<StepId> idiomatic_waits;   // Those that open and close a flag which is set before any work.
  std::vector<Edge> counter_room;        // A wait, and the count that overflows its counter unless it comes later.
  std::optional<StepId> ambiguous_wait;  // On a counter that both scopes raise, so that no set can be matched to it.
  Findings warnings;
};

void link_within_core(const Steps& steps, int core, Links& links);
void link_cross_core_flags(Steps& steps, Links& links);  // Adds the rendezvous to the steps.
void link_messages(const Steps& steps, Links& links);

}  // namespace cubesim::checks
