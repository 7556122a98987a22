// Results in sentences. Each follows from the counters alone, never from a name or a toggle.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/reports/result.h"

namespace cubesim {

std::string_view meaning_of(Cause cause);  // "waiting for HBM"

// How the cause comes about and what shortens it, for a reader who does not know the chip.
std::string_view mechanism_of(Cause cause);

// The part of the critical path that moved furthest in the direction of the whole. Empty when the times are the same.
std::optional<Cause> cause_of_difference(const Result& baseline, const Result& other);

// How much faster or slower `other`, called `name`, is, and where on the critical path the difference lies.
// A difference inside the noise of the two runsis a tie.
std::string difference_sentences(const Result& baseline, const Result& other, std::string_view name);

}  // namespace cubesim
