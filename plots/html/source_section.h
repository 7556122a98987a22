// A user's Ascend C, with what each line cost beside it.
#pragma once

#include "models/reports/result.h"
#include "plots/html/page.h"

namespace cubesim::html {

void add_source(Page& page, const Result& result);  // Nothing for a result without lines.

}  // namespace cubesim::html
