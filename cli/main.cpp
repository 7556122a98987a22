#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <new>
#include <system_error>

#include "api/output/interrupt.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "models/base/errors.h"
#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

enum ExitStatus : int { kDone = 0, kKernelIsWrong = 1, kBadInput = 2, kOwnFault = 70 };

using Words = std::vector<std::string>;

// Otherwise the first file opened would take a closed stream's number, and get what is printed. Writes to these fail.
void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void print_text(const std::string& text) {
  Outputs outputs({});
  outputs.terminal() << text;
  outputs.commit();
}

const Command& find_command(const std::string& word) {
  Names names;
  for (const Command& command : commands()) {
    if (command.name == word) return command;
    names.push_back(command.name);
  }
  if (word.starts_with('-')) {
    throw InputError({}, "", "a command must come before " + in_quotes(word),
                     spelling_remedy(word, {"--help", "--version"}));
  }
  const bool is_a_file = word.ends_with(".yaml") || word.ends_with(".yml") || word.ends_with(".json");
  throw InputError({}, "", "unknown command " + in_quotes(word),
                   is_a_file ? "Did you mean cubesim run " + word + "?" : spelling_remedy(word, names));
}

bool is_help_flag(const std::string& word) { return word == "--help" || word == "-h"; }

// The answer to words that ask about the program and run nothing.
std::optional<std::string> self_description(const Words& words) {
  const std::string& first = words.front();
  if (first == "--version" || first == "-V") return version_text();
  if (first == "--man") return manual_page();
  if (first == "--completion") return bash_completion();
  if (first == "help" || is_help_flag(first)) {
    return words.size() > 1 ? command_help(find_command(words[1])) : program_help();
  }
  if (std::any_of(words.begin(), std::ranges::find(words, "--"), is_help_flag))
    return command_help(find_command(first));
  return std::nullopt;
}

int fail(ExitStatus status, const std::string& message) {
  print_error(message);
  return status;
}

int run_words(const Words& words) {
  if (words.empty()) return fail(kBadInput, "a command is missing.\n\n" + program_help());
  if (const std::optional<std::string> text = self_description(words)) {
    print_text(*text);
  } else {
    const Command& command = find_command(words.front());
    command.run(Arguments(command, {words.begin() + 1, words.end()}));
  }
  return kDone;
}

}  // namespace
}  // namespace cubesim

int main(int argc, char** argv) {
  using cubesim::fail;
  try {
    cubesim::reserve_standard_streams();
    cubesim::handle_signals();
    return cubesim::run_words({argv + 1, argv + argc});
  } catch (const cubesim::InputError& error) {
    return fail(cubesim::kBadInput, error.what());
  } catch (const cubesim::KernelFault& fault) {
    return fail(cubesim::kKernelIsWrong, fault.what());
  } catch (const std::bad_alloc&) {
    return fail(cubesim::kBadInput, "there is not enough memory. Make the scenario smaller, or allow more memory.");
  } catch (const std::system_error& error) {
    return fail(cubesim::kBadInput, "the system refused a request: " + error.code().message() + ".");
  } catch (const std::exception& error) {
    return fail(cubesim::kOwnFault,
                std::string("cubesim has a fault; please report it with the input. ") + error.what());
  }
}
