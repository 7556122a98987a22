// The kernels among which `tune` searches: all that an operator leaves open.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/base/units.h"

namespace cubesim {

class Operator;
using OperatorPtr = std::shared_ptr<const Operator>;

// Candidates are numbered by their values along some dimensions, the last one fastest. Neighbours differ in one.
class SearchSpace {
 public:
  // What can be said of all the candidates of a region without simulating one.
  struct Outlook {
    Cycles estimate;  // Only ranks the regions.
    Cycles lower_bound;
  };
  struct Candidate {
    OperatorPtr resolved;
    std::string identity;  // Equal for two candidates only if their programs are.
  };

  virtual ~SearchSpace() = default;

  // How many values each dimension has. The first value is the one that is usually best.
  [[nodiscard]] virtual std::vector<std::size_t> dimensions() const = 0;
  // A region is this many candidates in a row.
  [[nodiscard]] virtual std::size_t region_size() const = 0;
  // These are empty for what breaks a rule.
  [[nodiscard]] virtual std::optional<Outlook> outlook(std::size_t region) const = 0;
  [[nodiscard]] virtual std::optional<Candidate> candidate(std::size_t number) const = 0;
  // The same for an operator of this family from outside the space.
  [[nodiscard]] virtual std::optional<Candidate> candidate_for(const Operator& other) const = 0;
};

}  // namespace cubesim
