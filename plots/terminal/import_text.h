// What an import left out, and what it assumed.
#pragma once

#include <string>

#include "models/profile/import_steps.h"

namespace cubesim {

// By op type, the longest first. Empty if there are none.
std::string other_launches_text(const OtherTypes& others, Microseconds profile_time, std::size_t most_rows);

std::string imported_steps_text(const ImportedSteps& made, const OtherTypes& others, Microseconds profile_time);

}  // namespace cubesim
