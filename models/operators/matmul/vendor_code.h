// A kernel's tiling and switches in the vendor's own names, ready to paste.
#pragma once

#include <string>

#include "models/scenario/scenario.h"

namespace cubesim {

// C++ for a resolved Matmul: TCubeTiling's fields and MatmulConfig's flags, or CATLASS's tile shapes.
std::string vendor_code(const MatmulSpec& spec, const Chip& chip);

}  // namespace cubesim
