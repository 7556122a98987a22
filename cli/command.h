// A subcommand of the program. Each is one file in cli/commands/ and one line in commands().
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cubesim {

struct Command {
  std::string_view name;
  std::string_view summary;
  int (*run)(const std::vector<std::string>& arguments);  // Returns the exit status.
};

std::span<const Command> commands();

}  // namespace cubesim
