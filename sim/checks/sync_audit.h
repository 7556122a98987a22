// Synchronisation that is not wrong but deserves a look: waits that order nothing new, and counters that can overflow.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "sim/checks/clocks.h"

namespace cubesim::checks {

class SyncAudit {
 public:
  SyncAudit(const Steps& steps, const Links& links);

  void visit(StepId id, const StepClocks& clocks);  // In a topological order.
  void add_warnings(Findings& warnings) const;

 private:
  void note(StepId id, bool useful);

  const Steps& steps_;
  std::unordered_set<StepId> idiomatic_;
  std::unordered_multimap<StepId, StepId> wait_needed_before_;
  std::vector<PerPipe<bool>> worked_since_barrier_;
  // A line is needless only if it is so every time that it runs. Empty once it has been of use.
  std::map<std::pair<int, Role>, std::optional<StepId>> needless_;
  std::map<int, StepId> overflowing_;  // By the line of the wait.
};

}  // namespace cubesim::checks
