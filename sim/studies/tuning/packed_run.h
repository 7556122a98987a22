// A run as a worker hands it back, so that the parent need not simulate it again.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/reports/result.h"
#include "models/scenario/plan.h"

namespace cubesim {

struct PackedRun {
  Microseconds lower_bound;
  RunCounters counters;
  std::vector<std::string> warnings;

  // The bytes are only for a fork of this process.
  [[nodiscard]] std::string bytes() const;
  static PackedRun from_bytes(std::string_view bytes);

  [[nodiscard]] Result result(const Plan& planned) const;
};

}  // namespace cubesim
