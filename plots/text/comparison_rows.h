// The figures of several runs side by side, as the terminal and the HTML report both show them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/reports/result.h"

namespace cubesim {

struct ComparisonRow {
  std::string key;
  std::vector<std::string> cells;  // One for each run.
  bool changed = false;            // Some run differs from the baseline by enough to read.
};

// The summary's figures that are not zero in every run, then `bound`, then the critical path's parts.
std::vector<ComparisonRow> comparison_rows(std::span<const Result> results);

}  // namespace cubesim
