// How far off the model has been on a kind of case, and so when two runs cannot be told apart.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

namespace cubesim {

// An expected error as files give it: in percent, to one decimal.
inline double expected_error_pct(double share) { return std::round(1000 * share) / 10; }

// Median errors, as shares.
struct ErrorScale {
  std::string kind;     // Runs of one kind share most of their error.
  double of_time = 0;   // Of one time.
  double of_ratio = 0;  // Of the ratio of two close times of this kind.
  // For each of the run's traits, the worst error of the ratio of two measured kernels that differ in it alone.
  std::map<std::string, double> of_traits;
};

// A smaller difference between two runs' times, as a share, is a tie. Between kinds, the errors do not cancel.
inline double difference_noise(const ErrorScale& one, const ErrorScale& other) {
  const double apart = one.kind == other.kind ? 0 : std::hypot(one.of_time, other.of_time);
  return std::max({one.of_ratio, other.of_ratio, apart});
}

}  // namespace cubesim
