// Figures that several outputs derive from a result.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "models/reports/result.h"

namespace cubesim {

Microseconds path_time(const Result& result, Cause cause);

// The mean stall of the kind of core that suffers most from address conflicts.
inline double worst_conflict_stall(const Summary& summary) {
  return std::max(summary["aic_address_conflict_stall_us"], summary["aiv_address_conflict_stall_us"]);
}

// Each tensor's part of address_conflict_stall_us, in the order of Result::tensors.
std::vector<Microseconds> conflict_stall_by_tensor(const Result& result);

// The share of the baseline's time that `other` saves. Negative when it is slower.
double gain_over(const Result& baseline, const Result& other);

// "+- 4.2%", or that it is not known.
std::string expected_error_text(const Result& result);

std::ptrdiff_t cores_used(const Result& result, CoreKind kind);
inline bool uses(const Result& result, CoreKind kind) { return cores_used(result, kind) > 0; }

// Decimal, as on data sheets. The profiler's "GB/s" is 2^30 bytes a second.
double gigabytes_per_second(BytesPerCycle rate, Gigahertz clock);

}  // namespace cubesim
