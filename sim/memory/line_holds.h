// Who is using the lines of one stripe, and until when. This is where address conflicts happen.
#pragma once

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>

#include "sim/memory/request_run.h"

namespace cubesim {

class LineHolds {
 public:
  struct Grant {
    RunTimes times;
    Cycles own_fill;  // How long the last request would have waited with no other core there.
    bool joins_fill = false;
  };

  // The lines that are not held as the first of `lines` is, by a hold that still lasts at `now`. Where cores
  // queue for their turns, they overtake each other from line to line, so only a few lines fare alike.
  [[nodiscard]] LineMask unlike_first(LineMask lines, Cycles now) const {
    LineMask unlike = 0;
    for (const Hold& hold : holds_) {
      if (hold.lasts_until_after(now)) unlike |= unlike_first_line(lines, hold.lines);
      const bool queued = !hold.filling && (hold.lines & lines & -lines) != 0 && hold.served(lowest(lines)) > now;
      if (queued) unlike |= lines & lines << kLinesInAQueue;
    }
    return unlike;
  }

  // When a run gets its lines. Cores take turns at a line, but a core waits only for the fills among its own requests.
  // The caller must add() its own hold next, which takes the place of those that it waited for.
  Grant wait(int core, LineMask lines, RunTimes sent) {
    Grant grant{sent, sent.last};
    auto* kept = holds_.data();
    for (Hold& hold : holds_) {
      if (const LineMask shared = hold.lines & lines; shared != 0) {
        const Cycles turn = hold.core == core ? Cycles{} : hold.turn;
        const Cycles first_served = hold.served(lowest(shared));
        const Cycles last_free = hold.served(highest(shared)) + turn;
        grant.times.first = std::max(grant.times.first, first_served + turn);
        grant.times.last = std::max(grant.times.last, last_free);
        if (hold.core == core) grant.own_fill = std::max(grant.own_fill, last_free);
        grant.joins_fill |= hold.filling && sent.first < first_served;
        hold.lines &= ~lines;
      }
      if (hold.lines != 0 && hold.lasts_until_after(sent.first)) *kept++ = hold;
    }
    holds_.resize(static_cast<std::size_t>(kept - holds_.data()));
    return grant;
  }

  // `filling`: the requests missed, or joined a fill.
  void add(int core, LineMask lines, RunTimes served, Cycles turn, bool filling) {
    const int first = lowest(lines);
    const Cycles spacing = (served.last - served.first) / std::max(1, highest(lines) - first);
    holds_.push_back({lines, served.first - spacing * first, spacing, turn, core, filling});
  }

  void clear() { holds_.clear(); }

 private:
  static constexpr int kLinesInAQueue = 16;

  // A core's requests occupy `lines` until they are served, and keep other cores off for `turn` longer.
  struct Hold {
    LineMask lines = 0;
    Cycles line_zero;
    Cycles spacing;
    Cycles turn;
    int core = 0;
    bool filling = false;

    [[nodiscard]] Cycles served(int line) const { return line_zero + spacing * line; }
    [[nodiscard]] bool lasts_until_after(Cycles now) const { return served(highest(lines)) + turn > now; }
  };

  static int lowest(LineMask lines) { return std::countr_zero(lines); }
  static int highest(LineMask lines) { return kStripeLines - 1 - std::countl_zero(lines); }

  boost::container::small_vector<Hold, 1> holds_;  // No line is in two of them.
};

}  // namespace cubesim
