#include "cli/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "models/base/errors.h"
#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

namespace po = boost::program_options;

std::string usage_remedy(const Command& command) { return "For example: " + std::string(command.examples.front()); }

std::vector<po::option> split_words(const Command& command, const std::vector<std::string>& words) {
  po::options_description described;
  for (const Option& option : command.options) {
    const std::string name = std::string(option.name) + (option.letter != 0 ? std::string{',', option.letter} : "");
    if (option.value.empty()) {
      described.add_options()(name.c_str(), "");
    } else {
      described.add_options()(name.c_str(), po::value<std::string>());
    }
  }
  // Abbreviations would stop working as options are added.
  constexpr int kStyle = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(words).options(described).style(kStyle).allow_unregistered().run().options;
  } catch (const po::error& error) {
    throw InputError({}, "", error.what(), fmt::format("See cubesim {} --help", command.name));
  }
}

[[noreturn]] void refuse_unknown_option(const Command& command, const std::string& word) {
  std::vector<std::string> flags;
  for (const Option& option : command.options) flags.push_back("--" + std::string(option.name));
  flags.emplace_back("--help");
  const std::string flag = word.substr(0, word.find('='));
  throw InputError({}, "", fmt::format("{} has no option {}", command.name, in_quotes(flag)),
                   spelling_remedy(flag, {flags.begin(), flags.end()}));
}

void check_operands(const Command& command, const std::vector<std::string>& operands) {
  const std::string_view name = command.operands.substr(0, command.operands.find("..."));
  if (operands.empty() && !name.starts_with('[')) {
    throw InputError({}, "", fmt::format("{} needs {}", command.name, name), usage_remedy(command));
  }
  if (operands.size() > 1 && name == command.operands) {
    throw InputError({}, "",
                     fmt::format("{} takes one {}, so {} is one too many", command.name, name, in_quotes(operands[1])),
                     usage_remedy(command));
  }
}

}  // namespace

Arguments::Arguments(const Command& command, const std::vector<std::string>& words) {
  for (const po::option& given : split_words(command, words)) {
    if (given.position_key >= 0) {
      operands_.push_back(given.value.front());
      continue;
    }
    const auto option = std::ranges::find(command.options, given.string_key, &Option::name);
    if (option == command.options.end()) refuse_unknown_option(command, given.original_tokens.front());
    if (has(option->name) && !option->repeats) refuse_option(option->name, "this is given twice", "Keep one");
    const std::string value = given.value.empty() ? "" : given.value.front();
    if (!option->value.empty() && (value.empty() || value.starts_with("--"))) {
      refuse_option(option->name, "its value is missing", fmt::format("Write --{} {}", option->name, option->value));
    }
    add(given.string_key, value);
  }
  check_operands(command, operands_);
  for (const Option& option : command.options) {
    if (!option.required || has(option.name)) continue;
    throw InputError({}, "", fmt::format("{} needs --{} {}", command.name, option.name, option.value),
                     usage_remedy(command));
  }
}

}  // namespace cubesim
