#include "cli/help.h"

#include <fmt/format.h>

#include "models/chip/catalog.h"
#include "models/input/limits.h"
#include "models/scenario/chip_reader.h"
#include "models/scenario/keys.h"
#include "plots/text/table.h"

namespace cubesim {
namespace {

constexpr std::string_view kPurpose = "simulate kernels and their memory traffic on Ascend NPUs";
constexpr std::string_view kConventions =
    "KEY is a dotted path such as schedule.k_stagger. The path - means standard input or output.";
constexpr std::string_view kExitStatuses =
    "0 done; 1 the simulated kernel is wrong (a deadlock, a race); 2 bad input or usage.";

std::string option_usage(const Option& option) {
  return fmt::format("{}--{}{}{}", option.letter != 0 ? fmt::format("-{}, ", option.letter) : "", option.name,
                     option.value.empty() ? "" : " ", option.value);
}

std::string command_usage(const Command& command) {
  std::string usage = fmt::format("cubesim {} {}", command.name, command.operands);
  for (const Option& option : command.options) {
    if (option.required) usage += " " + option_usage(option);
  }
  return usage + (command.options.empty() ? "" : " [OPTION]...");
}

std::string option_help(const Option& option) {
  return std::string(option.help) + (option.repeats ? " (repeatable)" : "");
}

std::string roff_line(std::string_view text) {
  std::string line = "\\&";  // So that no line is taken for a request.
  for (const char letter : text) {
    if (letter == '\\') {
      line += "\\e";
    } else if (letter == '\'') {
      line += "\\(aq";
    } else {
      line += letter == '-' ? "\\-" : std::string(1, letter);
    }
  }
  return line + '\n';
}

std::string manual_section(const Command& command) {
  std::string text = ".SS " + roff_line(command_usage(command)) + roff_line(std::string(command.summary) + ".");
  for (const Option& option : command.options) {
    text += ".TP\n.B " + roff_line(option_usage(option)) + roff_line(option_help(option) + ".");
  }
  text += ".PP\n.EX\n";
  for (const std::string_view example : command.examples) text += roff_line(example);
  return text + ".EE\n";
}

std::string dotted_keys_below(const std::string& path) {
  std::string words;
  for (const std::string_view key : keys_at(path)) {
    const std::string dotted = (path.empty() ? "" : path + ".") + std::string(key);
    if (dotted != "measured") words += dotted + " " + dotted_keys_below(dotted);
  }
  return words;
}

}  // namespace

std::string version_text() { return "cubesim " CUBESIM_VERSION "\n"; }

std::string program_help() {
  Table table({{}, {}});
  for (const Command& command : commands()) table.add_row({std::string(command.name), std::string(command.summary)});
  return fmt::format(R"(cubesim: {}

Usage: cubesim COMMAND [ARGUMENT]...

Commands:
{}
Options:
  --help        Show this, or after a command its options and examples
  --version     Show the version
  --man         Write the manual page, for man -l -
  --completion  Write the completion script for bash

A scenario is a YAML file. This is a whole one:
  chip: Ascend910B1
  matmul: {{m: 768, n: 2048, k: 6144}}

Example:
  {}

{}
Exit status: {}
)",
                     kPurpose, table.text(2), commands().front().examples.front(), kConventions, kExitStatuses);
}

std::string command_help(const Command& command) {
  Table options({{}, {}});
  for (const Option& option : command.options) options.add_row({option_usage(option), option_help(option)});
  options.add_row({"--help", "Show this"});
  std::string text = fmt::format("{}.\n\nUsage: {}\n\nOptions:\n{}\nExamples:\n", command.summary,
                                 command_usage(command), options.text(2));
  for (const std::string_view example : command.examples) text += fmt::format("  {}\n", example);
  return text;
}

std::string manual_page() {
  std::string text =
      ".TH CUBESIM 1 \"\" \"cubesim " CUBESIM_VERSION "\"\n.SH NAME\ncubesim \\- " + std::string(kPurpose);
  text += "\n.SH SYNOPSIS\n.B cubesim\n.I COMMAND\n.RI [ ARGUMENT ]...\n.SH DESCRIPTION\n";
  text +=
      roff_line("From a scenario, a few lines of YAML, cubesim predicts how long a kernel takes and what limits it.");
  text += ".PP\n.EX\nchip: Ascend910B1\nmatmul: {m: 768, n: 2048, k: 6144}\n.EE\n.PP\n" + roff_line(kConventions);
  text += ".SH COMMANDS\n";
  for (const Command& command : commands()) text += manual_section(command);
  text += ".SH EXIT STATUS\n" + roff_line(kExitStatuses) + ".SH ENVIRONMENT\n";
  for (const LimitSpec& limit : limit_specs()) {
    text += fmt::format(".TP\n.B {}\nRaises the limit of {} {}.\n", limit.variable, limit.usual, limit.meaning);
  }
  return text +
         ".SH FILES\n.TP\n.I /usr/share/cubesim/scenarios\nThe examples.\n"
         ".TP\n.I /usr/share/doc/cubesim\nThe manual.\n";
}

std::string bash_completion() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += std::string(command.name) + " ";
    cases += fmt::format("    {}) options='", command.name);
    for (const Option& option : command.options) cases += fmt::format("--{} ", option.name);
    cases += "--help' ;;\n";
  }
  std::string chips;
  for (const std::string& name : builtin_chip_names()) chips += name + " ";
  std::string keys = dotted_keys_below("");
  for (const std::string_view key : chip_keys()) keys += fmt::format("chip.{} ", key);
  return fmt::format(R"sh(# shellcheck shell=bash
_cubesim() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} options='' words=''
  case ${{COMP_WORDS[1]}} in
{}  esac
  case $COMP_CWORD,$before,$word in
    1,*) words='{}--help --version' ;;
    *,--set,* | *,--vary,* | *,--toggle,*) words='{}' ;;
    *,*,-*) words=$options ;;
    *,--chip,* | 2,chips,*) words='{}' ;;
  esac
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _cubesim cubesim
)sh",
                     cases, names, keys, chips);
}

}  // namespace cubesim
