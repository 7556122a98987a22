// What `run --advise` prints.
#pragma once

#include <string>

#include "models/reports/advice.h"

namespace cubesim {

// Without details, only the largest gains are shown.
std::string advice_text(const Advice& advice, bool details = true);

}  // namespace cubesim
