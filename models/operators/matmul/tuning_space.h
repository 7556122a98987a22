// The candidates of a search: every combination of values for what a scenario leaves open.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

class TuningSpace {
 public:
  // The first two decide the split. In each, the first value is the one that is usually best.
  enum Dimension : std::uint8_t { kBase, kLayout, kSteps, kOrder, kStagger, kOverlap, kPreload, kDimensions };
  using Point = std::array<std::size_t, kDimensions>;

  // Throws InputError if the scenario is not a Matmul that runs.
  explicit TuningSpace(const Scenario& scenario);

  [[nodiscard]] std::size_t values(Dimension dimension) const { return choices_[dimension].size(); }
  [[nodiscard]] std::size_t splits() const { return values(kBase) * values(kLayout); }
  [[nodiscard]] std::size_t points_per_split() const;
  // Candidates are numbered split by split.
  [[nodiscard]] std::size_t size() const { return splits() * points_per_split(); }
  [[nodiscard]] Point point(std::size_t index) const;
  [[nodiscard]] std::size_t index(const Point& point) const;

  // The scenario's Matmul with a candidate's values. It may break a rule.
  [[nodiscard]] MatmulSpec candidate(std::size_t index) const;
  // Only the split's values, with everything else left to be chosen.
  [[nodiscard]] MatmulSpec split(std::size_t split_index) const;

  using Choice = std::function<void(MatmulSpec&)>;

 private:
  MatmulSpec given_;
  std::array<std::vector<Choice>, kDimensions> choices_;
};

}  // namespace cubesim
