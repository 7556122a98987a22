// Compiles a user's program and runs it.
#pragma once

#include "models/chip/chip.h"
#include "models/input/source_map.h"
#include "models/operators/source/record/recording.h"
#include "models/operators/source/spec.h"

namespace cubesim::ascendc {

wire::ChipFacts facts_of(const Chip& chip);

// It has at least one launch. Throws InputError, or KernelFault for a wrong kernel.
Recording record(const SourceSpec& spec, const Chip& chip, const SourceMap& scenario);

}  // namespace cubesim::ascendc
