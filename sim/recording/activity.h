// What the time of a pipe's event went to.
#pragma once

#include "models/results/events.h"
#include "sim/machine/observer.h"

namespace cubesim {

PerActivity<Cycles> time_spent(const PipeEvent& event);

}  // namespace cubesim
