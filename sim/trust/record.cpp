#include "sim/trust/record.h"

#include <fmt/core.h>

#include <sstream>

#include "models/input/numbers.h"
#include "models/input/spelling.h"
#include "models/scenario/plan.h"
#include "validated_text.h"

namespace cubesim {
namespace {

// The things about a resolved scenario that bring a part of the model into play.
std::vector<std::string> traits_of(const Scenario& scenario) {
  const bool what_if = std::ranges::count(scenario.chip.all_parameters(), Origin::kUser, &Parameter::origin) > 0;
  std::vector<std::string> traits = scenario.workload->traits();
  traits.insert(traits.begin(), what_if ? "a chip with changed parameters" : "the " + scenario.chip.base);
  if (scenario.l2.warm || !scenario.l2.tensors.empty()) traits.emplace_back("a warm L2");
  return traits;
}

}  // namespace

double ValidationRecord::ratio_error() const {
  const auto found = mean_errors.find("ratios");
  return found == mean_errors.end() ? 0 : found->second;
}

std::optional<std::string> ValidationRecord::warning_for(const Scenario& scenario) const {
  const auto known = covered.find(scenario.chip.architecture);
  const std::vector<std::string> traits = traits_of(scenario);
  Names unchecked;
  for (const std::string& trait : traits) {
    if (known == covered.end() || !known->second.contains(trait)) unchecked.emplace_back(trait);
  }
  if (unchecked.empty()) return std::nullopt;
  return fmt::format("Not validated on silicon of this architecture: {}.", listed(unchecked, "and"));
}

const ValidationRecord& validated_record() {
  static const ValidationRecord kRecord = parse_record(kValidatedText);
  return kRecord;
}

Coverage coverage_of(std::span<const Scenario> scenarios) {
  Coverage covered;
  for (const Scenario& scenario : scenarios) {
    if (!scenario.measured || scenario.measured->confidence == Confidence::kLow) continue;
    for (const std::string& trait : traits_of(plan(scenario).scenario))
      covered[scenario.chip.architecture].insert(trait);
  }
  return covered;
}

ValidationRecord make_record(std::span<const Scenario> scenarios, const Validation& validation) {
  ValidationRecord record{{{"ratios", validation.ratios.mean}}, coverage_of(scenarios)};
  for (const ErrorStatistics& row : validation.by_confidence) record.mean_errors[row.label] = row.mean;
  return record;
}

std::string record_text(const ValidationRecord& record) {
  std::string text = "# Written by `cubesim validate --record`: the mean errors, and what the measurements cover.\n";
  for (const auto& [label, error] : record.mean_errors) text += fmt::format("error {} {:.6f}\n", label, error);
  for (const auto& [architecture, traits] : record.covered) {
    for (const std::string& trait : traits) text += fmt::format("covers {} {}\n", architecture, trait);
  }
  return text;
}

ValidationRecord parse_record(std::string_view text) {
  ValidationRecord record;
  std::istringstream lines{std::string(text)};
  std::string kind;
  std::string label;
  std::string rest;
  while (std::getline(lines >> kind >> label >> std::ws, rest)) {
    if (kind == "error") record.mean_errors[label] = parse_number(rest).value_or(0);
    if (kind == "covers") record.covered[label].insert(rest);
  }
  return record;
}

}  // namespace cubesim
