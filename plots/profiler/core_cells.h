// One core's figures under msOpProf's column names, by its definitions and in its units.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "models/reports/result.h"

namespace cubesim {

using ProfilerCells = std::map<std::string, std::string, std::less<>>;

// What is not modelled, or belongs to the other kind of core, is left out.
ProfilerCells profiler_cells(const Result& result, const CoreCounters& core);

bool is_mixed(const Result& result);
bool has_second_generation_profiler(const Result& result);

}  // namespace cubesim
