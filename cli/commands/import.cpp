#include "models/profile/import.h"

#include <fmt/format.h>

#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/study_options.h"
#include "models/input/limits.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/yaml_writer.h"
#include "models/scenario/writer.h"
#include "plots/terminal/headroom_table.h"
#include "plots/terminal/import_text.h"
#include "sim/studies/headroom.h"

namespace cubesim {
namespace {

constexpr Option kImportChipOption{"chip", "NAME", "The chip that was profiled, or a chip file", false, true};
constexpr Option kImportOutOption{"out", "PATH", "Write the scenarios there instead of to standard output"};
constexpr Option kConfidenceOption{"confidence", "LEVEL",
                                   "low (the default), medium or high; calibrate leaves out low"};
constexpr Option kImportTopOption{"top", "N",
                                  "Rank the N operators that take the most time; 20 by default, 0 for none"};
constexpr Option kStepsOption{"steps", "", "Write the whole profile, in order, as one scenario of steps"};
constexpr Option kAllOption{"all", "", "Write a scenario for every operator that can be simulated, not only Matmuls"};
constexpr Option kLinesOption{"lines", "FROM..TO", "Take only these lines of the file, such as one pass of the model"};
constexpr std::int64_t kUsuallyRanked = 20;

ProfileOptions profile_options(const Arguments& arguments) {
  ProfileOptions options{.keeps_tasks = arguments.has(kStepsOption.name)};
  const std::optional<std::string> range = arguments.value(kLinesOption.name);
  if (!range) return options;
  const auto read = [](std::string_view digits, int& line) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), line);
    return digits.empty() || (error == std::errc{} && end == digits.end());
  };
  const std::size_t dots = range->find("..");
  if (dots == std::string::npos || !read(range->substr(0, dots), options.first_line) ||
      !read(range->substr(dots + 2), options.last_line) || options.first_line > options.last_line)
    refuse_option(kLinesOption.name, in_quotes(*range) + " is not a range of lines", "Write, for instance, 2..2500");
  return options;
}

Confidence stated_confidence(const Arguments& arguments) {
  const std::string word = lower_case(arguments.value(kConfidenceOption.name).value_or("low"));
  const Names& levels = kConfidenceNames;
  const auto level = std::find(levels.begin(), levels.end(), word);
  if (level == levels.end()) {
    refuse_option(kConfidenceOption.name, in_quotes(word) + " is not a level", spelling_remedy(word, levels));
  }
  return static_cast<Confidence>(level - levels.begin());
}

Profile read_profile_at(const std::string& path, const Chip& chip, const ProfileOptions& options) {
  if (path == "-") return read_profile(std::cin, display_name(path), chip, options);
  std::error_code unreadable;
  const bool is_folder = std::filesystem::is_directory(path, unreadable);
  std::ifstream file(path, std::ios::binary);
  if (is_folder || !file) {
    throw InputError({path}, "", fmt::format("cannot be read: {}", std::strerror(is_folder ? EISDIR : errno)),
                     "Give the path of an op_summary*.csv or a kernel_details.csv");
  }
  return read_profile(file, path, chip, options);
}

std::int64_t values_in(const Node& node) {
  std::int64_t values = 1;
  for (const Node& child : node.children) values += values_in(child) + (child.key.empty() ? 0 : 1);
  return values;
}

// Returns the text for people.
std::string write_steps(const Profile& profile, const Import& imported, std::ostream& out) {
  const ImportedSteps made = import_steps(profile, imported);
  const Node document = short_steps_node(made.scenario);
  out << yaml_document(document);
  if (const std::int64_t values = values_in(document); values > limit_value(Limit::kValues)) {
    print_warning(fmt::format("To read a scenario this long, set {}={}. Or choose one pass with --lines.",
                              limit_specs()[static_cast<std::size_t>(Limit::kValues)].variable, values));
  }
  return imported_steps_text(made, imported.others, profile.total_time);
}

void write_operators(const Profile& profile, const Import& imported, bool all, std::ostream& out) {
  std::int64_t written = 0;
  std::int64_t launches = 0;
  std::int64_t assuming = 0;
  for (const ImportedOperator& found : imported.operators) {
    if (!all && !found.is_matmul) continue;
    out << (written++ == 0 ? "" : "---\n") << to_yaml(found.scenario);
    launches += found.launches;
    assuming += profile.operators[found.index].recognised.assumptions.empty() ? 0 : 1;
  }
  const std::int64_t unwritten = std::ssize(imported.operators) - written;
  print_note(fmt::format("Distinct {}: {}. Their launches: {}.{}", all ? "operators" : "Matmuls", written, launches,
                         unwritten > 0 ? fmt::format(" Other operators, which --all writes too: {}.", unwritten) : ""));
  if (assuming > 0) {
    print_note(fmt::format(
        "Something is ambiguous in {} of them, such as a square operand's transpose: see measured.note.", assuming));
  }
  for (const SkippedRows& skipped : imported.skipped) {
    if (all || skipped.is_matmul) print_warning("skipped " + skipped_text(skipped));
  }
}

std::string ranking_text(const Profile& profile, const Import& imported, std::size_t top, const Arguments& arguments) {
  HeadroomRanking ranking;
  {
    ProgressBar bar("Ranking");
    ranking = rank_headroom(imported.operators, top, pool_options(arguments, bar));
  }
  for (const std::string& failure : ranking.failures) print_warning(failure);
  const std::string others = other_launches_text(imported.others, profile.total_time, top);
  return headroom_text(ranking, profile.total_time) + (others.empty() ? "" : '\n' + others);
}

void import_profile(const Arguments& arguments) {
  const std::string& path = arguments.operands().front();
  const Platform chip = named_chip(arguments);
  const Confidence confidence = stated_confidence(arguments);
  const ProfileOptions options = profile_options(arguments);
  const auto top =
      static_cast<std::size_t>(arguments.integer(kImportTopOption.name, 0, 1'000'000).value_or(kUsuallyRanked));
  const std::string out_path = arguments.value(kImportOutOption.name).value_or("-");
  Outputs outputs({path, arguments.value(kImportChipOption.name).value_or("")});
  std::ostream& out = outputs.open(out_path, kImportOutOption.name);

  const Profile profile = read_profile_at(path, chip, options);
  const Import imported = import_scenarios(profile, chip, confidence);
  for (const std::string& warning : imported.warnings) print_warning(warning);
  std::ostream& people = out_path == "-" ? std::cerr : outputs.terminal();
  if (options.keeps_tasks) {
    people << write_steps(profile, imported, out);
  } else {
    const bool all = arguments.has(kAllOption.name);
    write_operators(profile, imported, all, out);
    people << ranking_text(profile, imported, top, arguments);
    if (!all && out_path != "-" && std::ranges::none_of(imported.operators, &ImportedOperator::is_matmul)) {
      print_warning("There is no Matmul, so no scenario was written.");
      outputs.close(&out);
    }
  }
  outputs.commit();
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Turn a profile's launches into measured scenarios, and rank them by the time that could be won",
      .operands = "PROFILE.csv",
      .options = {kImportChipOption, kImportOutOption, kStepsOption, kAllOption, kLinesOption, kConfidenceOption,
                  kImportTopOption, kJobsOption},
      .examples = {"cubesim import scenarios/profiles/kernel_details.csv --chip Ascend910B2 --out model.yaml",
                   "cubesim import scenarios/profiles/kernel_details.csv --chip Ascend910B2 --steps --out pass.yaml"},
      .run = import_profile};
}

}  // namespace cubesim
