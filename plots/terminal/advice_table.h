// What `run --advise` prints.
#pragma once

#include <string>

#include "models/reports/advice.h"

namespace cubesim {

std::string advice_text(const Advice& advice);

}  // namespace cubesim
