// The order that the vendor's compiler and the chip add to a kernel, written out as flags and barriers.
#pragma once

#include "models/operators/source/record/line_table.h"
#include "models/operators/source/record/recording.h"

namespace cubesim::ascendc {

// Afterwards the launch has no mutex in its streams.
void add_implied_order(Launch& launch, LineTable& lines, bool vector_calls_need_barriers);

}  // namespace cubesim::ascendc
