// What the commands that make many runs have in common.
#pragma once

#include "cli/arguments.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

inline constexpr Option kJobsOption{"jobs", "N", "Worker processes; one for each core by default"};
inline constexpr Option kMarkdownOption{"markdown", "PATH", "Write the tables as Markdown"};

// Obeys kJobsOption, and counts the runs on the bar, which must outlive the result.
PoolOptions pool_options(const Arguments& arguments, ProgressBar& bar);

// Those that have a `measured` section, with a note on the rest. Throws InputError when there are none.
std::vector<Scenario> measured_scenarios(const Inputs& inputs);

// Where the unfinished work for an output is kept. Empty for standard output, a device or a pipe.
std::optional<std::string> partial_path(const std::string& output);
void remove_partial(const std::string& output);

}  // namespace cubesim
