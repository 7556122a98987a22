// The median of any number of values, in bounded memory.
#pragma once

#include <cstdint>
#include <vector>

namespace cubesim::profile {

// Exact for up to 512 different values. Past that, neighbours are pooled, each pool with at most 1/128 of the values.
class RunningMedian {
 public:
  void add(double value);
  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double value() const;  // Of at least one.

 private:
  struct Pool {
    double mean = 0;
    std::int64_t count = 0;
  };
  static std::vector<Pool> pooled(std::vector<Pool> pools, std::int64_t largest);

  std::vector<Pool> pools_;
  std::int64_t count_ = 0;
};

}  // namespace cubesim::profile
