// Simulating every point of a product of values.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "models/reports/sweep.h"
#include "models/scenario/document.h"
#include "sim/studies/sweep/journal.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

// Shards take the points in turn, so that each gets its share of the long ones.
struct Shard {
  std::size_t number = 1;  // From 1 to `count`.
  std::size_t count = 1;
};

// One shard's points, by their row.
class SweepPoints {
 public:
  // Throws InputError for too many points, and for a scenario that reads at no point, as with a misspelt key.
  SweepPoints(std::vector<ScenarioDocument> documents, std::vector<SweepAxis> axes, Shard shard = {});

  [[nodiscard]] const std::vector<SweepAxis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] SweepRow blank_row(std::size_t row) const;
  [[nodiscard]] Scenario scenario(std::size_t point) const;  // Throws InputError.

 private:
  [[nodiscard]] std::vector<std::string> values_at(std::size_t point) const;
  [[nodiscard]] std::string readable_name(std::size_t document) const;

  std::vector<ScenarioDocument> documents_;
  std::vector<SweepAxis> axes_;
  Shard shard_;
  std::size_t points_per_document_ = 1;
  std::vector<std::string> names_;
};

struct SweepOutcome {
  Sweep sweep;
  std::size_t resumed = 0;  // The journal's rows that were used.
};

// `journal` may be null.
SweepOutcome run_sweep(const SweepPoints& points, SweepJournal* journal, const PoolOptions& options = {});

}  // namespace cubesim
