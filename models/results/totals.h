// Adding up the counters of several launches.
#pragma once

#include <span>

#include "models/results/counters.h"

namespace cubesim {

// Sums of counters, with any weights. A core's time is the sum of its times, and what is counted by tensor is left out.
class CounterTotals {
 public:
  void add(const RunCounters& run, std::int64_t times = 1);
  void add_gaps(Cycles time);
  void add_unexplained(Cycles time) { sum_.task_duration += time; }  // It is on no part of the critical path.

  [[nodiscard]] const RunCounters& sum() const { return sum_; }
  [[nodiscard]] RunCounters mean(std::int64_t runs) const;
  // Cores are matched by their place on the chip. Those not named here are added as they come.
  void start_with(std::span<const CoreId> cores);

 private:
  RunCounters sum_;
};

bool is_same_core(const CoreId& one, const CoreId& other);

}  // namespace cubesim
