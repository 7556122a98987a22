// One run's outcome, in the profiler's names and units.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubesim/models/program/workload.h"
#include "cubesim/models/results/counters.h"
#include "cubesim/models/scenario/scenario.h"

namespace cubesim::released {

struct Figure {
  std::string_view key;  // One of summary_keys(). It ends in the unit.
  double value = 0;
  bool whole = false;  // A count of bytes or messages.
};

struct Summary {
  std::vector<Figure> figures;
  // The pipe that limits the run (scalar, mte2, mte1, mac, fixpipe, vec, mte3), or launch or messages.
  std::string bound;

  [[nodiscard]] double operator[](std::string_view key) const;  // Throws std::out_of_range for an unknown key.
};

// Every numeric key of a summary, in the order of the result file.
std::span<const std::string_view> summary_keys();

Summary summarize(const Chip& chip, const RunCounters& counters);

// One core's share of the summary's figures.
std::vector<Figure> core_figures(const Chip& chip, const RunCounters& counters, const CoreCounters& core);

struct Result {
  Scenario scenario;  // Resolved: see Plan.
  std::vector<Tensor> tensors;
  RunCounters counters;
  Summary summary;
  std::vector<std::string> warnings;

  [[nodiscard]] Microseconds duration() const { return counters.task_duration / scenario.chip.clock; }
};

}  // namespace cubesim::released
