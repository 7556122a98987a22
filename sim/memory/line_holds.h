// Who is using the lines of one stripe, and until when. This is where address conflicts happen.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "sim/memory/request_run.h"

namespace cubesim {

// A line serves one request at a time. One that goes to HBM keeps the line until its data is back, and then keeps
// other cores off it for a turn.
class LineHolds {
 public:
  struct Claim {
    int core = 0;
    LineMask lines = 0;
    RunTimes sent;
    LineMask to_hbm = 0;  // Those of the lines that go to HBM,
    RunTimes hbm_delay;   // and how long that takes.
    bool bypasses = false;
  };
  struct Grant {
    RunTimes served;
    Cycles alone;  // When the last request would have been served with no other core there.
  };

  // Of `lines` at `now`: those that are held together with the first of them, or if that is free, all that are held.
  [[nodiscard]] LineMask held(LineMask lines, Cycles now) const {
    if (now > free_from_) return 0;
    LineMask held = 0;
    for (const Hold& hold : holds_) {
      if ((hold.lines & lines) == 0 || hold.until < now) continue;
      if ((hold.lines & lines & -lines) != 0) return hold.lines & lines;
      held |= hold.lines;
    }
    return held & lines;
  }

  [[nodiscard]] bool any_lasts_after(Cycles now) const { return free_from_ > now; }

  // Lines that meet different holds get different new ones, or a wait for one line would spread to its neighbours.
  Grant take(const Claim& claim, Cycles turn) {
    const LineTimes sent(claim.lines, claim.sent);
    Grant grant{claim.sent, claim.sent.last};
    if (claim.sent.first > free_from_) holds_.clear();
    LineMask unhindered = claim.lines;
    const std::size_t earlier = holds_.size();
    for (std::size_t i = 0; i < earlier; ++i) {
      const LineMask shared = holds_[i].lines & claim.lines;
      if (shared == 0) continue;
      holds_[i].lines &= ~shared;
      const bool is_own = holds_[i].core == claim.core;
      const RunTimes held = holds_[i].served.of(shared);
      const RunTimes open = is_own ? held : RunTimes{held.first + turn, held.last + turn};
      const RunTimes asked = sent.of(shared);
      if (open.first < asked.first && open.last < asked.last) continue;
      unhindered &= ~shared;
      const RunTimes granted{std::max(asked.first, open.first), std::max(asked.last, open.last)};
      // L2 starts a fill at once, unless that would overtake the core's own request.
      const Cycles last = hold(claim, shared, granted, is_own || claim.bypasses ? granted : asked, turn, grant);
      if (is_own) grant.alone = std::max(grant.alone, last);
    }
    if (unhindered != 0) hold(claim, unhindered, sent.of(unhindered), sent.of(unhindered), turn, grant);
    if (claim.to_hbm != 0) grant.alone = std::max(grant.alone, claim.sent.last + claim.hbm_delay.last);
    grant.alone = std::min(grant.alone, grant.served.last);
    if (earlier > 0) drop_ended(claim.sent.first);
    return grant;
  }

  void clear() {
    holds_.clear();
    free_from_ = {};
  }

 private:
  struct Hold {
    LineMask lines = 0;
    LineTimes served;
    Cycles until;
    int core = 0;
  };

  // `leaves` is when those that need HBM set out for it. Returns when the last of the lines is served.
  Cycles hold(const Claim& claim, LineMask lines, RunTimes granted, RunTimes leaves, Cycles turn, Grant& grant) {
    const LineMask slow = lines & claim.to_hbm;
    const auto add = [&](LineMask some, RunTimes served) {
      holds_.push_back({some, LineTimes(some, served), served.last + turn, claim.core});
      free_from_ = std::max(free_from_, served.last + turn);
      if ((some & claim.lines & -claim.lines) != 0) grant.served.first = served.first;
      grant.served.last = std::max(grant.served.last, served.last);
      return served.last;
    };
    if (slow == 0) return add(lines, granted);
    if (slow != lines) {
      const LineTimes schedule(lines, granted);
      add(lines & ~slow, schedule.of(lines & ~slow));
      granted = schedule.of(slow);
      leaves = LineTimes(lines, leaves).of(slow);
    }

    return add(slow, {std::max(granted.first, leaves.first + claim.hbm_delay.first),
                      std::max(granted.last, leaves.last + claim.hbm_delay.last)});
  }

  void drop_ended(Cycles now) {
    const auto has_ended = [now](const Hold& hold) { return hold.lines == 0 || hold.until < now; };
    holds_.erase(std::remove_if(holds_.begin(), holds_.end(), has_ended), holds_.end());
  }

  Cycles free_from_;
  boost::container::small_vector<Hold, 2> holds_;  // No line is in two of them.
};

}  // namespace cubesim
