// L1's bank conflicts. A bank is read or written in a cycle, so MTE1's loads take longer while MTE2 is filling L1.
#pragma once

#include <algorithm>

#include "models/base/units.h"

namespace cubesim {

// A load is timed before it is known just when the data of a copy arrives. So each copy leaves the cycles that it can
// take from loads, and the loads that start before its end lose them.
class L1Banks {
 public:
  explicit L1Banks(double conflict_share) : conflict_share_(conflict_share) {}

  void begin_write(Cycles work) {
    ++open_writes_;
    unclaimed_ += work * conflict_share_;
  }
  void end_write(Cycles end) {
    --open_writes_;
    written_until_ = end;
  }

  Cycles lost_by_read(Cycles start, Cycles work) {
    if (open_writes_ == 0 && written_until_ < start) unclaimed_ = {};
    const Cycles lost = std::min(unclaimed_, work * conflict_share_);
    unclaimed_ -= lost;
    return lost;
  }

 private:
  double conflict_share_;
  int open_writes_ = 0;
  Cycles written_until_;
  Cycles unclaimed_;
};

}  // namespace cubesim
