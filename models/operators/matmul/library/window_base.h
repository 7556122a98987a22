// The 950: the base tile of the sliding window.
#pragma once

#include "models/operators/matmul/library/choice.h"

namespace cubesim::library {

struct WindowBase {
  Mnk base;
  bool is_cube_bound = false;  // By the tiler's own estimate.
};

WindowBase window_base(const TilingProblem& problem);

}  // namespace cubesim::library
