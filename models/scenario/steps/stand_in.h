// What a task that is not simulated does to L2.
#pragma once

#include <vector>

#include "models/isa/workload.h"

namespace cubesim {

struct Streamed {
  Bytes size;
  bool is_written = false;
  auto operator<=>(const Streamed&) const = default;
};

// A program that streams through such tensors side by side. Its own time means nothing.
Workload stand_in(const std::vector<Streamed>& tensors, Bytes l2_size);

}  // namespace cubesim
