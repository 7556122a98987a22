// The time that a chip's peaks allow for a workload, whatever its schedule.
#pragma once

#include <string>

#include "models/reports/result.h"

namespace cubesim {

struct PeakTime {
  Microseconds time;
  std::string limit;  // "cube", "HBM" or "L2"; "chip" for a list, whose steps each have their own.
};

PeakTime peak_time(const Result& result);

}  // namespace cubesim
