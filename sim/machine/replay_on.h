// The machine with a memory model of the caller's choice, so that tests can put an oracle in its place.
#pragma once

#include "sim/machine/machine.h"
#include "sim/memory/memory.h"

namespace cubesim {

RunCounters replay_on(Memory& memory, const Chip& chip, const Workload& workload, const RunOptions& options = {});

}  // namespace cubesim
