// Results in sentences. Each follows from the counters alone, never from a name or a toggle.
#pragma once

#include <string>
#include <string_view>

#include "models/results/result.h"

namespace cubesim {

std::string_view meaning_of(Cause cause);  // "waiting for HBM"

// One sentence on what limits the kernel.
std::string limit_sentence(const Result& result);

// How much faster or slower `other`, called `name`, is, and where on the critical path the difference lies.
std::string difference_sentences(const Result& baseline, const Result& other, std::string_view name);

}  // namespace cubesim
