#include "cli/command.h"

namespace cubesim {

std::span<const Command> commands() {
  static const std::vector<Command> kCommands{};
  return kCommands;
}

}  // namespace cubesim
