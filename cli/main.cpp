#include "cli/command.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  for (const cubesim::Command& command : cubesim::commands()) {
    if (!words.empty() && words.front() == command.name) return command.run({words.begin() + 1, words.end()});
  }
  return 2;
}
