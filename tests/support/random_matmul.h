// Small Matmuls drawn from every template, mode, type, layout and toggle.
#pragma once

#include <cstdint>

#include "models/scenario/plan.h"

namespace cubesim {

// Draws until plan() accepts one. The same seed gives the same plan.
Plan random_matmul_plan(std::uint64_t seed);

}  // namespace cubesim
