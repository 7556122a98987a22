#include "sim/trust/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "models/input/numbers.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/scenario/plan.h"
#include "validated_text.h"

namespace cubesim {
namespace {

// Of a resolved scenario, with its chip first.
std::vector<std::string> traits_of(const Scenario& scenario) {
  std::vector<std::string> traits = kind_of(scenario).traits;
  if (std::ranges::count(traits, kChangedChipTrait) == 0) traits.insert(traits.begin(), "the " + scenario.chip.base);
  return traits;
}

// Enough of the library's timings give a trait an expected error of its own.
bool is_measured_through_library(std::span<const MeasuredCase> cases, const CaseKind& kind, const std::string& trait) {
  std::size_t having = 0;
  for (const MeasuredCase& one : cases) {
    if (one.kind.family == kind.family && one.kind.architecture == kind.architecture)
      having += std::ranges::count(one.kind.traits, trait);
  }
  return having >= kCasesForOwnKind;
}

// Tabs are between the fields that may hold spaces.
std::string case_line(const MeasuredCase& one) {
  std::string line =
      fmt::format("{} {} {} {:.6g} {:.6g}\t{}\t{}", one.known ? "left-out" : "unfitted", one.kind.architecture,
                  one.kind.family, one.measured, one.predicted, printable(one.name, ""), printable(one.group, ""));
  for (const std::string& trait : one.kind.traits) line += '\t' + trait;
  return line + '\n';
}

MeasuredCase parse_case(bool known, const std::string& architecture, const std::string& rest) {
  MeasuredCase one{.known = known, .kind = {architecture}};
  std::istringstream fields(rest);
  (fields >> one.kind.family >> one.measured >> one.predicted).ignore();
  std::getline(std::getline(fields, one.name, '\t'), one.group, '\t');
  for (std::string trait; std::getline(fields, trait, '\t');) one.kind.traits.push_back(trait);
  return one;
}

}  // namespace

std::optional<std::string> ValidationRecord::warning_for(const Scenario& scenario) const {
  const auto known = covered.find(scenario.chip.architecture);
  const std::vector<std::string> traits = traits_of(scenario);
  const CaseKind kind = kind_of(scenario);
  Names unchecked;
  for (const std::string& trait : traits) {
    if (is_measured_through_library(cases, kind, trait)) continue;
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

std::vector<MeasuredCase> cases_of(std::span<const Scenario> scenarios, std::span<const ScenarioCheck> checks) {
  std::vector<MeasuredCase> cases;
  for (const ScenarioCheck& check : checks) {
    cases.push_back({check.name, check.group, check.confidence != Confidence::kLow, check.judged.measured,
                     check.judged.predicted, kind_of(plan(scenarios[check.index]).scenario)});
  }
  return cases;
}

ValidationRecord make_record(std::span<const Scenario> scenarios, const Validation& validation) {
  ValidationRecord record{{}, coverage_of(scenarios), cases_of(scenarios, validation.scenarios)};
  if (std::erase_if(record.cases, std::mem_fn(&MeasuredCase::known)) > 0) {
    record.mean_errors["ratios"] = validation.ratios.mean;
  }
  for (const ErrorStatistics& row : validation.by_confidence) record.mean_errors[row.label] = row.mean;
  return record;
}

std::string record_text(const ValidationRecord& record) {
  std::string text = "# Written by --record. A case has its measured and predicted time, name, group and traits.\n";
  for (const auto& [label, error] : record.mean_errors) text += fmt::format("error {} {:.6f}\n", label, error);
  for (const auto& [architecture, traits] : record.covered) {
    for (const std::string& trait : traits) text += fmt::format("covers {} {}\n", architecture, trait);
  }
  for (const MeasuredCase& one : record.cases) text += case_line(one);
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
    if (kind == "left-out" || kind == "unfitted") record.cases.push_back(parse_case(kind == "left-out", label, rest));
  }
  return record;
}

}  // namespace cubesim
