// Ending a long call from another thread, as Python does on Ctrl-C. The command line ends the whole process instead.
#pragma once

#include <atomic>

#include "models/base/errors.h"

namespace cubesim {

inline std::atomic<bool> interruption_requested = false;

// Every loop that may go on for seconds calls this now and then.
inline void stop_if_interrupted() {
  if (interruption_requested.load(std::memory_order_relaxed)) throw Interrupted();
}

}  // namespace cubesim
