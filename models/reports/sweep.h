// The outcome of a sweep: one row for each point of a product of values.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "models/reports/outline.h"

namespace cubesim {

struct SweepAxis {
  std::string key;                  // Dotted.
  std::vector<std::string> values;  // YAML, with ranges written out.
};

struct SweepRow {
  std::size_t point = 0;            // From 0, over the whole sweep: scenarios outermost, the last axis fastest.
  std::string name;                 // The scenario's.
  std::vector<std::string> values;  // One for each axis.
  RunOutline run;
};

struct Sweep {
  std::vector<SweepAxis> axes;
  std::vector<SweepRow> rows;  // By point. A shard has only its own.
};

}  // namespace cubesim
