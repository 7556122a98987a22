// Which lines of a user's Ascend C cost the time.
#pragma once

#include <string>
#include <vector>

#include "models/reports/result.h"
#include "plots/text/grid.h"

namespace cubesim {

// A line's pipes work at the same time, so it is shown by the one that it keeps busy for longest.
struct LineRow {
  const LineCost* busiest = nullptr;
  Cycles waits;  // The longest that one of its pipes is blocked there.
};

std::vector<LineRow> line_rows(const Result& result);  // In the order of the files and lines.
std::string pipe_text(const LineCost& cost);           // "AIC MTE2"

Grid costliest_lines(const Result& result, std::size_t most);

// The line with the most of what limits the kernel, after a space. Empty without lines.
std::string line_sentence(const Result& result, Cause limit, Cause bound);

}  // namespace cubesim
