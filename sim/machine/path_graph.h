// The critical path, kept as the run goes.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "models/results/counters.h"

namespace cubesim {

// A time together with the chain of events that led to it: the chain up to `vertex`, and then `cause` until `time`.
struct Moment {
  Cycles time;
  std::uint32_t vertex = 0;
  Cause cause = Cause::kLaunch;
};

inline const Moment& later(const Moment& a, const Moment& b) { return b.time.count > a.time.count ? b : a; }

using MomentVisitor = std::function<void(Moment&)>;

// A vertex is a finished stretch of work, and its one edge leads to what it last waited for. The critical path is
// then the walk back from the task's end. To bound the memory, the graph is now and then folded into one total for
// each moment that the machine still holds.
class PathGraph {
 public:
  struct Vertex {
    Cycles end;
    std::uint32_t waited_for = 0;
    Cause cause = Cause::kLaunch;
  };

  // `from`, followed by `cause` until `time`.
  Moment extend_to(const Moment& from, Cycles time, Cause cause) {
    if (from.cause == cause) return {time, from.vertex, cause};
    vertices_.push_back({from.time, from.vertex, from.cause});
    return {time, static_cast<std::uint32_t>(vertices_.size() - 1), cause};
  }
  Moment extend(const Moment& from, Cycles duration, Cause cause) {
    return extend_to(from, from.time + duration, cause);
  }

  // The same chain, cut short at an earlier time.
  [[nodiscard]] Moment rewind(Moment from, Cycles time) const {
    while (from.vertex >= folded_.size() && vertices_[from.vertex].end > time) {
      from = {time, vertices_[from.vertex].waited_for, vertices_[from.vertex].cause};
    }
    return {time, from.vertex, from.cause};
  }

  [[nodiscard]] bool is_due_to_fold() const { return vertices_.size() > fold_at_; }
  // `visit_live` must show it every moment that will be used again.
  void fold(const std::function<void(const MomentVisitor&)>& visit_live);
  PerCause<Cycles> path_to(Moment end);

 private:
  static constexpr std::size_t kSmallestFold = 1 << 14;

  std::vector<Vertex> vertices_{1};
  std::vector<PerCause<Cycles>> folded_{1};  // The first vertices have no edge, and stand for these totals.
  std::size_t fold_at_ = kSmallestFold;
};

}  // namespace cubesim
