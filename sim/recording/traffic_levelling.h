// A memory model says when requests left and when they were answered, not when each byte crossed HBM or L2. Spread
// evenly between the two, a burst seems faster than the hardware is. Its excess in fact waited in a queue.
#pragma once

#include <initializer_list>
#include <span>

#include "models/results/overview.h"

namespace cubesim {

// Moves what a bin holds of `parts` beyond `capacity` to the next bins with room, and what the last cannot take to
// earlier ones. No byte is lost: traffic that the whole run has no room for stays above the capacity.
void level_traffic(std::span<TrafficBin> bins, std::initializer_list<double TrafficBin::*> parts, double capacity);

}  // namespace cubesim
