// A command's words, parsed and checked against its options.
#pragma once

#include <string>
#include <vector>

#include "api/commands/options.h"
#include "cli/command.h"

namespace cubesim {

// Throws InputError for bad usage.
class Arguments : public Options {
 public:
  Arguments(const Command& command, const std::vector<std::string>& words);

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::vector<std::string> operands_;
};

}  // namespace cubesim
