// What one instruction touches, and whether its core can do that.
#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>
#include <string>

#include "models/chip/chip.h"
#include "models/isa/workload.h"

namespace cubesim::checks {

// kAdd is an atomic add. kMessage is the use of a message slot, which the protocol orders.
enum class Use : std::uint8_t { kRead, kWrite, kAdd, kMessage };

struct LocalUse {
  LocalSpan span;
  Use use = Use::kRead;
};

struct GmUse {
  GmRegion region;
  Use use = Use::kRead;
};

struct Effects {
  Pipe pipe = Pipe::kScalar;
  boost::container::static_vector<LocalUse, 4> local;
  std::optional<GmUse> gm;
};

Effects effects_of(const Instruction& instruction);

// Each returns the rest of a sentence that starts with the instruction's name, or nothing if all is well.
std::optional<std::string> find_illegal(const Chip& chip, CoreKind kind, const Instruction& instruction);
std::optional<std::string> find_out_of_bounds(const Chip& chip, const Workload& workload, const Effects& effects);

}  // namespace cubesim::checks
