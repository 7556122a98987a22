// What `tune` prints.
#pragma once

#include <string>

#include "models/reports/tuning.h"

namespace cubesim {

std::string tuning_text(const Tuning& tuning);

}  // namespace cubesim
