// What limits a kernel. It follows from the counters alone, never from a name or a toggle.
#pragma once

#include <string>

#include "models/reports/result.h"

namespace cubesim {

Cause bound_of(const Result& result);
std::optional<Pipe> mover_of(Cause cause);  // For the causes that move data to or from GM.

// The largest part of the critical path among those that count for the summary's `bound`.
Cause limiting_cause(const Result& result);

// The resource and why, then whatever else costs much: rows, pitches, idle cores, a thin last round.
std::string limit_sentence(const Result& result);

// For a measured time that is far beyond the model's error. Otherwise empty.
std::string measurement_doubt(Microseconds measured, Microseconds predicted);

}  // namespace cubesim
