// Quantities as people read them.
#pragma once

#include <string>

#include "models/units.h"

namespace cubesim {

std::string to_text(Bytes size);  // "9.00 MiB"

}  // namespace cubesim
