// What the commands that make many runs have in common.
#pragma once

#include "cli/arguments.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "models/reports/sweep.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

inline constexpr Option kJobsOption{"jobs", "N", "Worker processes; one for each core by default"};
inline constexpr Option kVaryOption{"vary", "KEY=VALUES",
                                    "Values and ranges, such as 1,2,4 or 1..24 or 128..1024:128 or 128..8192:x2", true};
inline constexpr Option kMarkdownOption{"markdown", "PATH", "Write the tables as Markdown"};

// Obeys kJobsOption, and counts the runs on the bar, which must outlive the result.
PoolOptions pool_options(const Arguments& arguments, ProgressBar& bar);

// With the values of `chip`, which may be files too.
std::vector<std::string> with_varied_files(std::vector<std::string> files, const std::vector<SweepAxis>& axes);

// Those that have a `measured` section, with a note on the rest. Throws InputError when there are none.
std::vector<Scenario> measured_scenarios(const Inputs& inputs);

// Where the unfinished work for an output is kept. Empty for standard output, a device or a pipe.
std::optional<std::string> partial_path(const std::string& output);
void remove_partial(const std::string& output);

}  // namespace cubesim
