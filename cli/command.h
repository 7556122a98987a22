// A subcommand of the program. Each is one file in cli/commands/ and one line in commands(). The help, the man page
// and the shell completion are all made from these values.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace cubesim {

class Arguments;

struct Option {
  std::string_view name;   // Without the dashes.
  std::string_view value;  // Such as "PATH". Empty for a switch.
  std::string_view help;   // One line, without a final full stop.
  bool repeats = false;
  bool required = false;
  char letter = 0;  // Of its short form, if it has one.
};

struct Command {
  std::string_view name;
  std::string_view summary;   // One line, without a final full stop.
  std::string_view operands;  // "FILE" is exactly one, "FILE..." one or more, and "[NAME]" at most one.
  std::vector<Option> options;
  std::vector<std::string_view> examples;  // Whole command lines.
  void (*run)(const Arguments&);           // Fails by throwing InputError or KernelFault.
};

inline constexpr Option kSetOption{"set", "KEY=VALUE", "Change a key of every scenario; VALUE is YAML", true};
inline constexpr Option kJsonOption{"json", "PATH", "Write the results as JSON"};
inline constexpr Option kHtmlOption{"html", "PATH", "Write a report that opens in a browser"};

Command run_command();
Command compare_command();
Command sweep_command();
Command tune_command();
Command validate_command();
Command calibrate_command();
Command import_command();
Command layer_command();
Command expand_command();
Command chips_command();

std::span<const Command> commands();

}  // namespace cubesim
