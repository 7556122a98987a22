// What a line of a user's Ascend C cost.
#pragma once

#include <string>

#include "models/base/errors.h"
#include "models/results/events.h"

namespace cubesim {

// One line on one pipe. Its figures are means over the cores of that kind.
struct LineCost {
  Location place;
  std::string code;
  CoreKind kind = CoreKind::kAic;
  Pipe pipe = Pipe::kScalar;
  PerActivity<Cycles> spent{};

  [[nodiscard]] Cycles stalls() const {
    return spent[Activity::kHbmStall] + spent[Activity::kL2Stall] + spent[Activity::kConflictStall];
  }
  [[nodiscard]] Cycles time() const { return spent[Activity::kBusy] + stalls(); }
  [[nodiscard]] Cycles waits() const { return spent[Activity::kFlagWait] + spent[Activity::kMessageWait]; }
};

}  // namespace cubesim
