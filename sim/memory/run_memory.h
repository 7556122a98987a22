// The memory model that cubesim ships. It works on runs of up to 64 requests.
#pragma once

#include <memory>

#include "sim/memory/memory.h"

namespace cubesim {

std::unique_ptr<Memory> make_run_memory(const MemoryTiming& timing);

}  // namespace cubesim
