// Vector clocks: for each step, the latest work of every pipe that is certainly done before it.
#pragma once

#include <functional>
#include <memory>

#include "sim/checks/order_graph.h"

namespace cubesim::checks {

// Kept relative to one core. What it knows of the others changes only at cross-core waits, so copies share it.
class Clock {
 public:
  Clock() = default;
  explicit Clock(int core) : core_(core) {}

  void add(StepId id, Pipe pipe) { own_[pipe] = id + 1; }
  void merge(const Clock& other, int cores);

  [[nodiscard]] bool knows(StepId id, const Step& step) const { return row(step.core)[step.pipe] > id; }
  [[nodiscard]] StepId known_until(Pipe pipe) const { return own_[pipe]; }  // On its own core.
  [[nodiscard]] bool covers(const Clock& other) const;                      // Of the same core.
  [[nodiscard]] bool is_blank() const { return Clock(core_).covers(*this); }

 private:
  using Row = PerPipe<StepId>;  // One more than the step, so that 0 is none.
  using Rows = std::vector<Row>;

  [[nodiscard]] const Row& row(int core) const;
  [[nodiscard]] bool covers_others(const Clock& other) const;

  int core_ = -1;
  Row own_{};
  std::shared_ptr<const Rows> others_;
};

struct StepClocks {
  Clock before;     // From the step's own pipe and its issue.
  Clock signalled;  // From what it waits for on other pipes and cores.
  Clock done;       // Both, and the step itself.
};

// Visits the steps in a topological order. It holds clocks only for the frontier, so its memory stays small.
void walk_with_clocks(const Steps& steps, const OrderGraph& graph,
                      const std::function<void(StepId, const StepClocks&)>& visit);

}  // namespace cubesim::checks
