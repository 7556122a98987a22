#include "api/commands/importing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>

#include "api/commands/selection.h"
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

constexpr std::int64_t kUsuallyRanked = 20;

ProfileOptions profile_options(const Options& options) {
  ProfileOptions chosen{.keeps_tasks = options.has("steps")};
  const std::optional<std::string> range = options.value("lines");
  if (!range) return chosen;
  const auto read = [](std::string_view digits, int& line) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), line);
    return digits.empty() || (error == std::errc{} && end == digits.end());
  };
  const std::size_t dots = range->find("..");
  if (dots == std::string::npos || !read(range->substr(0, dots), chosen.first_line) ||
      !read(range->substr(dots + 2), chosen.last_line) || chosen.first_line > chosen.last_line)
    refuse_option("lines", in_quotes(*range) + " is not a range of lines", "Write, for instance, 2..2500");
  return chosen;
}

Confidence stated_confidence(const Options& options) {
  const std::string word = lower_case(options.value("confidence").value_or("low"));
  const Names& levels = kConfidenceNames;
  const auto level = std::find(levels.begin(), levels.end(), word);
  if (level == levels.end()) {
    refuse_option("confidence", in_quotes(word) + " is not a level", spelling_remedy(word, levels));
  }
  return static_cast<Confidence>(level - levels.begin());
}

std::int64_t values_in(const Node& node) {
  std::int64_t values = 1;
  for (const Node& child : node.children) values += values_in(child) + (child.key.empty() ? 0 : 1);
  return values;
}

ImportOutcome as_steps(const Profile& profile, const Import& imported, const Remarks& remarks) {
  const ImportedSteps made = import_steps(profile, imported);
  ImportOutcome outcome{.text = imported_steps_text(made, imported.others, profile.total_time)};
  outcome.scenarios.push_back(short_steps_node(made.scenario));
  if (const std::int64_t values = values_in(outcome.scenarios.front()); values > limit_value(Limit::kValues)) {
    remarks.warning(fmt::format("To read a scenario this long, set {}={}. Or choose one pass with --lines.",
                                limit_specs()[static_cast<std::size_t>(Limit::kValues)].variable, values));
  }
  return outcome;
}

std::vector<Node> operator_scenarios(const Profile& profile, const Import& imported, bool all, const Remarks& remarks) {
  std::vector<Node> scenarios;
  std::int64_t launches = 0;
  std::int64_t assuming = 0;
  for (const ImportedOperator& found : imported.operators) {
    if (!all && !found.is_matmul) continue;
    scenarios.push_back(scenario_node(found.scenario));
    launches += found.launches;
    assuming += profile.operators[found.index].recognised.assumptions.empty() ? 0 : 1;
  }
  const std::size_t unwritten = imported.operators.size() - scenarios.size();
  remarks.note(
      fmt::format("Distinct {}: {}. Their launches: {}.{}", all ? "operators" : "Matmuls", scenarios.size(), launches,
                  unwritten > 0 ? fmt::format(" Other operators, which --all writes too: {}.", unwritten) : ""));
  if (assuming > 0) {
    remarks.note(fmt::format(
        "Something is ambiguous in {} of them, such as a square operand's transpose: see measured.note.", assuming));
  }
  for (const SkippedRows& skipped : imported.skipped) {
    if (all || skipped.is_matmul) remarks.warning("skipped " + skipped_text(skipped));
  }
  return scenarios;
}

}  // namespace

std::string ImportOutcome::yaml() const {
  std::string documents;
  for (const Node& scenario : scenarios) documents += (documents.empty() ? "" : "---\n") + yaml_document(scenario);
  return documents;
}

std::ifstream open_profile(const std::string& path) {
  std::error_code unreadable;
  const bool is_folder = std::filesystem::is_directory(path, unreadable);
  std::ifstream file(path, std::ios::binary);
  if (is_folder || !file) {
    throw InputError({path}, "", fmt::format("cannot be read: {}", std::strerror(is_folder ? EISDIR : errno)),
                     "Give the path of an op_summary*.csv or a kernel_details.csv");
  }
  return file;
}

ImportOutcome run_import(std::istream& csv, const std::string& file_name, const Options& options,
                         const Remarks& remarks, const PoolOptions& pool) {
  const Platform chip = named_chip(options);
  const Confidence confidence = stated_confidence(options);
  const auto top = static_cast<std::size_t>(options.integer("top", 0, 1'000'000).value_or(kUsuallyRanked));

  const Profile profile = read_profile(csv, file_name, chip, profile_options(options));
  const Import imported = import_scenarios(profile, chip, confidence);
  std::ranges::for_each(imported.warnings, remarks.warning);
  if (options.has("steps")) return as_steps(profile, imported, remarks);

  std::vector<Node> scenarios = operator_scenarios(profile, imported, options.has("all"), remarks);
  const HeadroomRanking ranking = rank_headroom(imported.operators, top, pool);
  std::ranges::for_each(ranking.failures, remarks.warning);
  const std::string others = other_launches_text(imported.others, profile.total_time, top);
  return {std::move(scenarios), headroom_text(ranking, profile.total_time) + (others.empty() ? "" : '\n' + others)};
}

}  // namespace cubesim
