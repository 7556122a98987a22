// A Matmul with every choice made: all that its programs are generated from.
#pragma once

#include <optional>

#include "models/blocks/vector_stage.h"
#include "models/input/source_map.h"
#include "models/operators/matmul/spec.h"
#include "models/operators/platform.h"

namespace cubesim {

struct Template;

struct MessagingCosts {
  Cycles start_up;  // Setting up the client on an AIV, or the server on an AIC.
  Cycles post;
  Cycles decode;
};

struct MatmulJob : FusedPlan {
  const Template* kind = nullptr;
  Schedule schedule;  // Defaults are filled in, and toggles that have no effect are off.
  BlockOrder blocks;
  MessagingCosts messaging;
  bool has_message_buffer = false;
  TensorId rings = 0;

  // CATLASS gives each slice of K a copy of C. The others add to C itself, which must be zeroed first.
  [[nodiscard]] bool reduces_slices() const { return splits_k() && problem.staging == Staging::kPairedChunks; }
  [[nodiscard]] bool zeroes_c() const { return splits_k() && !reduces_slices(); }
  [[nodiscard]] bool unit_flag() const { return schedule.unit_flag.value_or(false); }
};

// For any template but `library`. Makes every choice, and writes the choices back into `spec`. Throws InputError.
MatmulJob resolve_matmul(MatmulSpec& spec, const Platform& chip, Findings& findings);
// The same for one of many candidates: empty if it is refused, and without warnings.
std::optional<MatmulJob> accepted_job(MatmulSpec& spec, const Platform& chip);

}  // namespace cubesim
