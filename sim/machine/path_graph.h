// The critical path, kept as the run goes.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "models/results/counters.h"

namespace cubesim {

// Besides the causes, the path tells apart the waits for memory that FIX and MTE3 suffer. The plain ones are MTE2's.
inline constexpr std::array kMemoryCauses{Cause::kHbm, Cause::kL2, Cause::kAddressConflict};
using PathTotals = EnumArray<Cause, Cycles, kCauses.size() + 2 * kMemoryCauses.size()>;

constexpr Cause suffered_by(Pipe pipe, Cause wait) {
  if (pipe == Pipe::kMte2) return wait;
  const std::size_t first = kCauses.size() + (pipe == Pipe::kFix ? 0 : kMemoryCauses.size());
  return static_cast<Cause>(first + static_cast<std::size_t>(wait) - static_cast<std::size_t>(Cause::kHbm));
}

// A time together with the chain of events that led to it: the chain up to vertex(), and then cause() until `time`.
class Moment {
 public:
  Moment() = default;
  Moment(Cycles at, std::uint64_t vertex, Cause cause)
      : time(at), chain_(vertex << 8 | static_cast<std::uint8_t>(cause)) {}
  // Copied word by word: one wide load of two fresh stores stalls the processor.
  Moment(const Moment& other) : time(other.time), chain_(other.chain_) {}  // NOLINT(modernize-use-equals-default)
  Moment& operator=(const Moment& other) {                                 // NOLINT(modernize-use-equals-default)
    time = other.time;
    chain_ = other.chain_;
    return *this;
  }

  [[nodiscard]] std::uint64_t vertex() const { return chain_ >> 8; }
  [[nodiscard]] Cause cause() const { return static_cast<Cause>(chain_); }
  // The same cause, going on until another time.
  [[nodiscard]] Moment at(Cycles other_time) const {
    Moment moved = *this;
    moved.time = other_time;
    return moved;
  }

  Cycles time;

 private:
  std::uint64_t chain_ = 0;
};

inline const Moment& later(const Moment& a, const Moment& b) { return b.time.count > a.time.count ? b : a; }

using MomentVisitor = std::function<void(Moment&)>;

// A vertex is a finished stretch of work, and its one edge leads to what it last waited for. The critical path is
// then the walk back from the task's end. To bound the memory, the graph is now and then folded into one total for
// each moment that the machine still holds.
class PathGraph {
 public:
  // `from`, followed by `cause` until `time`.
  Moment extend_to(const Moment& from, Cycles time, Cause cause) {
    if (from.cause() == cause) return from.at(time);
    vertices_.push_back(from);
    return {time, vertices_.size() - 1, cause};
  }
  Moment extend(const Moment& from, Cycles duration, Cause cause) {
    return extend_to(from, from.time + duration, cause);
  }

  // The same chain, cut short at an earlier time.
  [[nodiscard]] Moment rewind(Moment from, Cycles time) const {
    while (from.vertex() >= folded_.size() && vertices_[from.vertex()].time > time) from = vertices_[from.vertex()];
    return from.at(time);
  }

  [[nodiscard]] bool is_due_to_fold() const { return vertices_.size() > fold_at_; }
  // `visit_live` must show it every moment that will be used again.
  void fold(const std::function<void(const MomentVisitor&)>& visit_live);
  // Fills in the critical path and its waits.
  void account(Moment end, RunCounters& counters);

 private:
  static constexpr std::size_t kSmallestFold = 1 << 11;

  std::vector<Moment> vertices_{1};    // Each is the moment at which its stretch ended.
  std::vector<PathTotals> folded_{1};  // The first vertices have no edge, and stand for these totals.
  std::size_t fold_at_ = kSmallestFold;
};

}  // namespace cubesim
