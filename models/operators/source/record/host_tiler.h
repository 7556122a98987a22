// Answers a program's GetTiling, as the vendor's fast path would.
#pragma once

#include "ascendc/include/cubesim/wire.h"
#include "models/chip/chip.h"

namespace cubesim::ascendc {

wire::Tiling host_tiling(const wire::TilingQuestion& question, const Chip& chip);

}  // namespace cubesim::ascendc
