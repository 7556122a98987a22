// The K steps of one tile, in the order in which a core visits them.
#pragma once

#include <algorithm>

#include "models/blocks/mmad/mmad_plan.h"

namespace cubesim {

struct KStep {
  std::int64_t index = 0;  // Its place along K, whenever it is visited.
  Extent k;
  bool is_first = false;  // In the order of visits.
  bool is_last = false;
};

class KWalk {
 public:
  KWalk() = default;
  // With the stagger, each AIC starts on its own chunk and wraps round.
  KWalk(const MmadPlan& plan, std::int64_t aic, Extent k)
      : k_(k), base_k_(plan.tiling.base.k), steps_(ceil_div(k.size, base_k_)) {
    if (!plan.staggers_k) return;
    const std::int64_t chunk = std::max(plan.tiling.inputs[Axis::kM].step_k, plan.tiling.inputs[Axis::kN].step_k);
    start_ = aic % ceil_div(steps_, chunk) * chunk;
  }

  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] std::int64_t start() const { return start_; }

  [[nodiscard]] KStep visit(std::int64_t visited) const {
    const std::int64_t index = start_ + visited < steps_ ? start_ + visited : start_ + visited - steps_;
    return {index, k_.piece(index, base_k_), visited == 0, visited + 1 == steps_};
  }

  // The K steps that a chunk of up to `step_k` of them holds, if it begins with `first`.
  [[nodiscard]] std::int64_t chunk_steps(const KStep& first, std::int64_t step_k) const {
    return std::min(step_k, steps_ - first.index);
  }
  [[nodiscard]] Extent chunk_extent(const KStep& first, std::int64_t step_k) const {
    return {first.k.begin, std::min(step_k * base_k_, k_.begin + k_.size - first.k.begin)};
  }

 private:
  Extent k_;
  std::int64_t base_k_ = 1;
  std::int64_t steps_ = 0;
  std::int64_t start_ = 0;
};

}  // namespace cubesim
