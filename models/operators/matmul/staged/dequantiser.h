// An AIV's work on tiles of sums: it scales them band by band, and writes C.
#pragma once

#include "models/operators/matmul/staged/staged_job.h"

namespace cubesim::staged {

// Not above zero if UB is too small.
std::int64_t band_rows_that_fit(const Job& job);

// For all of the group's tiles. It takes all of UB.
void dequantise_tiles(const Job& job, const CoreId& core, InstructionSink& sink);

}  // namespace cubesim::staged
