// What `run` prints for one result. Warnings are not in it: they go to standard error.
#pragma once

#include <string>

#include "models/reports/result.h"

namespace cubesim {

std::string brief_text(const Result& result);
std::string summary_text(const Result& result);  // For --details.

}  // namespace cubesim
