// Many simulations on a pool of workers.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/reports/outline.h"
#include "models/scenario/scenario.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

// One line of text without its newline, which reads back exactly. It is what a job returns.
std::string encode_outline(const RunOutline& outline);
std::optional<RunOutline> decode_outline(std::string_view line);  // Empty for a damaged line.

// The body of a job: simulates the scenario and encodes its outline.
std::string simulate_encoded(const Scenario& scenario);
// The outline from such a job, or the reason why there is none.
RunOutline outline_of(const JobOutcome& outcome);
std::vector<RunOutline> outlines_of(std::span<const JobOutcome> outcomes);

std::vector<RunOutline> simulate_all(std::span<const Scenario> scenarios, const PoolOptions& options = {});

}  // namespace cubesim
