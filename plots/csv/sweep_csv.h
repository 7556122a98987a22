// A sweep as CSV: a header, then one line for each point.
#pragma once

#include <ostream>

#include "models/reports/sweep.h"

namespace cubesim {

void write_sweep_csv(std::ostream& out, const Sweep& sweep);

}  // namespace cubesim
