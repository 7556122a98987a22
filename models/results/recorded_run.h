// A result with what happened on the way to it: the input of traces and HTML reports.
#pragma once

#include "models/results/overview.h"
#include "models/results/result.h"
#include "models/results/timeline.h"

namespace cubesim {

struct RecordedRun {
  Result result;
  Timeline timeline;
  Overview overview;
};

}  // namespace cubesim
