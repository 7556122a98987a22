// Runs programs without time, and follows which inputs each byte was computed from. An instruction's result counts as
// computed from all that it reads.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <boost/icl/interval_map.hpp>
#include <map>
#include <string>
#include <vector>

#include "models/scenario/plan.h"

namespace cubesim {

class Provenance {
 public:
  using Atoms = boost::dynamic_bitset<>;

  // An atom is this many elements of that input. It fails the test if a core reads a workspace before it is written.
  Provenance(const Workload& workload, const std::map<std::string, std::int64_t>& atom_sizes);

  [[nodiscard]] bool is_written_once(const std::string& tensor) const;
  // The atoms of an input that an element of an output comes from.
  [[nodiscard]] Atoms sources(const std::string& output, std::int64_t element, const std::string& input) const;

 private:
  using Space = boost::icl::interval_map<std::int64_t, std::size_t>;  // Indices into `known_`.
  struct Input {
    std::size_t first = 0, count = 0;
    std::int64_t bytes = 1;
  };

  void run(const CoreId& core, const Instruction& instruction);
  void store(const Space& from, const LocalSpan& span, const GmRegion& region);
  [[nodiscard]] Atoms load(const GmRegion& region) const;
  [[nodiscard]] Atoms read(const Space& space, std::int64_t begin, std::int64_t size) const;
  void write(const CoreId& core, const LocalSpan& span, const Atoms& atoms);
  Space& space(const CoreId& core, Buffer buffer);
  [[nodiscard]] TensorId id_of(const std::string& tensor) const;

  const Workload& workload_;
  std::map<TensorId, Input> inputs_;
  std::size_t atoms_ = 0;
  std::vector<Atoms> known_{{}};
  std::map<std::tuple<int, int, Buffer>, Space> local_;
  std::vector<Space> gm_;
  std::vector<std::int64_t> written_;
};

// The checks find nothing, and the resolved scenario, written and read again, gives the same programs.
void expect_sound(const Plan& planned);

}  // namespace cubesim
