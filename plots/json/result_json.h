// The result file. The same results give the same bytes.
#pragma once

#include <span>
#include <string>

#include "models/reports/result.h"

namespace cubesim {

std::string result_json(const Result& result);              // One object.
std::string results_json(std::span<const Result> results);  // An array, even of one.
std::string summary_json(const Summary& summary);           // A result's `summary` alone.

}  // namespace cubesim
