#include "sim/recording/activity.h"

#include <algorithm>

namespace cubesim {

PerActivity<Cycles> time_spent(const PipeEvent& event) {
  const Cycles length = event.end - event.start;
  const Activity activity = main_activity(event.instruction, event.pipe);
  PerActivity<Cycles> spent{};
  if (activity != Activity::kBusy) {
    spent[activity] = length;
    return spent;
  }
  const MemoryStalls& stalls = event.stalls;
  spent[Activity::kHbmStall] = stalls.hbm;
  spent[Activity::kL2Stall] = stalls.l2;
  spent[Activity::kConflictStall] = stalls.address_conflict;
  spent[Activity::kBusy] = std::max(Cycles{}, length - stalls.hbm - stalls.l2 - stalls.address_conflict);
  return spent;
}

}  // namespace cubesim
