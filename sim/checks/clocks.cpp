#include "sim/checks/clocks.h"

#include <algorithm>

namespace cubesim::checks {
namespace {

void raise_row(PerPipe<StepId>& row, const PerPipe<StepId>& other) {
  for (const Pipe pipe : kPipes) row[pipe] = std::max(row[pipe], other[pipe]);
}

bool row_covers(const PerPipe<StepId>& row, const PerPipe<StepId>& other) {
  return std::equal(row.begin(), row.end(), other.begin(), std::greater_equal<>());
}

bool is_signal(const Step& from, const Step& to) {
  return from.core != to.core || (from.pipe != to.pipe && from.pipe != Pipe::kScalar);
}

}  // namespace

const Clock::Row& Clock::row(int core) const {
  static constexpr Row kNothing{};
  if (core == core_) return own_;
  return others_ ? (*others_)[static_cast<std::size_t>(core)] : kNothing;
}

bool Clock::covers_others(const Clock& other) const {
  if (!other.others_ || other.others_ == others_) return true;
  for (int core = 0; core < std::ssize(*other.others_); ++core) {
    if (core != core_ && !row_covers(row(core), other.row(core))) return false;
  }
  return true;
}

bool Clock::covers(const Clock& other) const { return row_covers(own_, other.own_) && covers_others(other); }

void Clock::merge(const Clock& other, int cores) {
  if (core_ >= 0) raise_row(own_, other.row(core_));
  if (other.core_ == core_) {
    if (covers_others(other)) return;
    if (other.covers_others(*this)) {
      others_ = other.others_;
      return;
    }
  }
  auto merged = others_ ? std::make_shared<Rows>(*others_) : std::make_shared<Rows>(static_cast<std::size_t>(cores));
  for (int core = 0; core < cores; ++core) raise_row((*merged)[static_cast<std::size_t>(core)], other.row(core));
  others_ = std::move(merged);
}

void walk_with_clocks(const Steps& steps, const OrderGraph& graph,
                      const std::function<void(StepId, const StepClocks&)>& visit) {
  std::unordered_map<StepId, StepClocks> frontier;
  const auto clocks_of = [&](StepId id) -> StepClocks& {
    const Clock blank(steps[id].core);
    return frontier.try_emplace(id, StepClocks{blank, blank}).first->second;
  };
  std::vector<StepId> successors;
  for (const StepId id : graph.order()) {
    const Step& step = steps[id];
    StepClocks& clocks = clocks_of(id);
    clocks.done = clocks.before;
    clocks.done.merge(clocks.signalled, steps.cores());
    // A cross-core wait counts as work, since it makes room in its counter.
    if (step.role == Role::kWork || step.role == Role::kCrossCoreWait) clocks.done.add(id, step.pipe);
    visit(id, clocks);

    graph.list_successors(id, successors);
    for (const StepId next : successors) {
      StepClocks& later = clocks_of(next);
      (is_signal(step, steps[next]) ? later.signalled : later.before).merge(clocks.done, steps.cores());
    }
    frontier.erase(id);
  }
}

}  // namespace cubesim::checks
