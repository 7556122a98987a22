// What `tune` prints.
#pragma once

#include <string>

#include "models/reports/tuning.h"

namespace cubesim {

// `ratio_error` is the model's mean error on the ratio of two kernels' times.
std::string tuning_text(const Tuning& tuning);

}  // namespace cubesim
