// A result with what happened on the way to it: the input of traces and HTML reports.
#pragma once

#include <span>
#include <vector>

#include "models/reports/result.h"
#include "models/results/overview.h"
#include "models/results/timeline.h"

namespace cubesim {

struct RecordedRun {
  Result result;
  Timeline timeline;
  Overview overview;
};

inline std::vector<Result> results_of(std::span<const RecordedRun> runs) {
  std::vector<Result> results;
  results.reserve(runs.size());
  for (const RecordedRun& run : runs) results.push_back(run.result);
  return results;
}

}  // namespace cubesim
