#include "models/profile/import.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "cli/outputs.h"
#include "cli/study_options.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/chip_reader.h"
#include "models/scenario/writer.h"
#include "plots/terminal/headroom_table.h"
#include "sim/studies/headroom.h"

namespace cubesim {
namespace {

constexpr Option kImportChipOption{"chip", "NAME", "The chip that was profiled, or a chip file", false, true};
constexpr Option kImportOutOption{"out", "PATH", "Write the scenarios there instead of to standard output"};
constexpr Option kConfidenceOption{"confidence", "LEVEL",
                                   "low (the default), medium or high; calibrate leaves out low"};
constexpr Option kImportTopOption{"top", "N",
                                  "Rank the N operators that take the most time; 20 by default, 0 for none"};
constexpr std::int64_t kUsuallyRanked = 20;

// Read as a scenario's `chip`, so that it takes all that the key does.
Platform profiled_chip(const Arguments& arguments) {
  Field::Places places;
  const Node value = parse_yaml_value(arguments.value(kImportChipOption.name).value(), "--chip");
  return read_chip(Field(value, "chip", places));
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

Profile read_profile_at(const std::string& path, const Chip& chip) {
  if (path == "-") return read_profile(std::cin, display_name(path), chip);
  std::error_code unreadable;
  const bool is_folder = std::filesystem::is_directory(path, unreadable);
  std::ifstream file(path, std::ios::binary);
  if (is_folder || !file) {
    throw InputError({path}, "", fmt::format("cannot be read: {}", std::strerror(is_folder ? EISDIR : errno)),
                     "Give the path of an op_summary*.csv or a kernel_details.csv");
  }
  return read_profile(file, path, chip);
}

void report_import(const Profile& profile, const Import& imported) {
  std::int64_t launches = 0;
  for (const ImportedOperator& found : imported.operators) launches += found.launches;
  print_note(fmt::format("Distinct {}: {}. Their launches: {}. Launches of other operators, skipped: {}.",
                         importable_nouns("s"), imported.operators.size(), launches, profile.other_rows));
  const auto assumes = [](const ProfiledOperator& found) { return !found.recognised.assumptions.empty(); };
  if (const auto count = std::count_if(profile.operators.begin(), profile.operators.end(), assumes)) {
    print_note(fmt::format(
        "Something is ambiguous in {} of them, such as a square operand's transpose: see measured.note.", count));
  }
  for (const SkippedRows& skipped : imported.skipped) print_warning("skipped " + skipped_text(skipped));
  for (const std::string& warning : imported.warnings) print_warning(warning);
}

void import_profile(const Arguments& arguments) {
  const std::string& path = arguments.operands().front();
  const Platform chip = profiled_chip(arguments);
  const Confidence confidence = stated_confidence(arguments);
  const auto top =
      static_cast<std::size_t>(arguments.integer(kImportTopOption.name, 0, 1'000'000).value_or(kUsuallyRanked));
  const std::string out_path = arguments.value(kImportOutOption.name).value_or("-");
  Outputs outputs({path, arguments.value(kImportChipOption.name).value_or("")});
  std::ostream& out = outputs.open(out_path, kImportOutOption.name);

  const Profile profile = read_profile_at(path, chip);
  const Import imported = import_scenarios(profile, chip, confidence);
  report_import(profile, imported);
  HeadroomRanking ranking;
  {
    ProgressBar bar("Ranking");
    ranking = rank_headroom(imported.operators, top, pool_options(arguments, bar));
  }
  for (const std::string& failure : ranking.failures) print_warning(failure);
  for (const ImportedOperator& found : imported.operators) {
    out << (&found == &imported.operators.front() ? "" : "---\n") << to_yaml(found.scenario);
  }
  (out_path == "-" ? std::cerr : outputs.terminal()) << headroom_text(ranking, profile.total_time);
  outputs.commit();
}

}  // namespace

Command import_command() {
  return {.name = "import",
          .summary = "Turn a profile's launches into measured scenarios, and rank them by the time that could be won",
          .operands = "PROFILE.csv",
          .options = {kImportChipOption, kImportOutOption, kConfidenceOption, kImportTopOption, kJobsOption},
          .examples = {"cubesim import scenarios/profiles/kernel_details.csv --chip Ascend910B2 --out model.yaml"},
          .run = import_profile};
}

}  // namespace cubesim
