// The rules that a tiling must keep.
#pragma once

#include <string>

#include "models/blocks/tiling/cube_tiling.h"
#include "models/input/source_map.h"

namespace cubesim {

// Throws InputError for a given key that is wrong whatever the others are.
void check_given_tiling(const TilingProblem& problem, const Tiling& given, const SourceMap& source);

// Throws InputError for keys that do not go together, or that overflow a buffer.
void check_tiling(const TilingProblem& problem, const CubeTiling& tiling, const SourceMap& source);

// "[128, 256, 64]", as a scenario spells it.
std::string list_text(const Mnk& size);

}  // namespace cubesim
