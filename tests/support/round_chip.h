// A chip with round figures, on which times can be worked out by hand.
#pragma once

#include "models/operators/platform.h"

namespace cubesim {

// A 910B1 at 1 GHz with no launch cost and no scalar work beyond the issue cycle.
// Ports move 128 B a cycle with 1024 requests in flight. A hit takes 200 cycles and a miss 500.
// L2 and HBM are so fast that they add next to nothing. A line is held for 100 cycles, or 20 after a fill.
// Flags take 10 cycles and cross-core flags 300. Pipes have no issue or drain cycles.
Platform round_chip();

}  // namespace cubesim
