// What the program says about itself, made from commands().
#pragma once

#include <string>

#include "cli/command.h"

namespace cubesim {

std::string version_text();
std::string program_help();
std::string command_help(const Command& command);
std::string manual_page();      // In roff.
std::string bash_completion();  // Which zsh also takes, after bashcompinit.

}  // namespace cubesim
