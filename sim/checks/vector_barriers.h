// Where vector instructions work on UB itself, one starts before the last has ended. Dependent ones need a barrier.
#pragma once

#include <unordered_map>

#include "sim/checks/clocks.h"

namespace cubesim::checks {

class VectorBarriers {
 public:
  explicit VectorBarriers(const Steps& steps) : steps_(steps) {}

  void visit(StepId id, const StepClocks& clocks);  // In any order.
  void add_warnings(const RegionTable::Overlaps& overlaps, Findings& warnings) const;

 private:
  const Steps& steps_;
  // For a step that holds back later vector instructions: all those before this bound have ended by then.
  std::unordered_map<StepId, StepId> ended_;
};

}  // namespace cubesim::checks
