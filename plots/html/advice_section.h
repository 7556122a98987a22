// What to change and what it gains, as a part of a report.
#pragma once

#include <string>

#include "models/reports/advice.h"
#include "models/reports/result.h"
#include "plots/html/page.h"

namespace cubesim::html {

// Without advice, it says how to get some.
void add_advice(Page& page, const Advice* advice);

// How far to trust a gain.
std::string gain_caveat(const Result& baseline);

}  // namespace cubesim::html
