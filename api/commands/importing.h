// What `import` makes of a profile.
#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "api/commands/options.h"
#include "models/input/node.h"
#include "sim/studies/worker_pool.h"

namespace cubesim {

struct ImportOutcome {
  std::vector<Node> scenarios;
  std::string text;  // For people.

  [[nodiscard]] std::string yaml() const;
};

std::ifstream open_profile(const std::string& path);

// Obeys --chip, --steps, --all, --lines, --confidence and --top.
ImportOutcome run_import(std::istream& csv, const std::string& file_name, const Options& options,
                         const Remarks& remarks, const PoolOptions& pool);

}  // namespace cubesim
