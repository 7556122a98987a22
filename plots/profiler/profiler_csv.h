// A result as the CSV files of the vendor's kernel profiler, msOpProf.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "models/reports/result.h"

namespace cubesim {

inline constexpr std::array<std::string_view, 4> kProfilerCsvNames{"OpBasicInfo.csv", "PipeUtilization.csv",
                                                                   "Memory.csv", "L2Cache.csv"};

// The files' contents, in the order of kProfilerCsvNames.
std::array<std::string, kProfilerCsvNames.size()> profiler_csv_files(const Result& result);

}  // namespace cubesim
