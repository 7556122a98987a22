// Ranks a profile's operators by the time that could be won.
#pragma once

#include "models/profile/import.h"
#include "models/reports/headroom.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

// Simulates the `count` that take the most time, since none can win more than it takes.
HeadroomRanking rank_headroom(const std::vector<ImportedOperator>& operators, std::size_t count,
                              const PoolOptions& options = {});

}  // namespace cubesim
