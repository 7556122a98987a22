#include "cli/command.h"

namespace cubesim {

std::span<const Command> commands() {
  static const std::vector<Command> kCommands{
      run_command(),

      compare_command(),

      sweep_command(),

      tune_command(),

      validate_command(),

      calibrate_command(),

      import_command(),

      layer_command(),

      expand_command(),

      chips_command(),
  };
  return kCommands;
}

}  // namespace cubesim
