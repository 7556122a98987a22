// Reading scenarios, and changing their keys before they are interpreted.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/scenario/scenario.h"

namespace cubesim {

// One YAML document of a scenario file. It is immutable and cheap to copy.
class ScenarioDocument {
 public:
  struct Contents;
  explicit ScenarioDocument(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  // A copy in which the dotted `key` has `value`, which is YAML. Errors about it name `flag`, such as "--set".
  [[nodiscard]] ScenarioDocument with(std::string_view key, std::string_view value, std::string_view flag) const;
  // A copy whose scenario is one step in its context. A workload's keys, given without a step, then change only it.
  [[nodiscard]] ScenarioDocument with_only_step(std::string name) const;
  // A copy whose workload may be a program to compile and run. Otherwise scenario() refuses one.
  [[nodiscard]] ScenarioDocument with_programs_allowed() const;
  [[nodiscard]] Scenario scenario() const;  // Throws InputError.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::vector<std::string> chip_files() const;  // Those that scenario() reads.

 private:
  std::shared_ptr<const Contents> contents_;
};

// All of these throw InputError. The path "-" is standard input. A file of Ascend C stands for a scenario that lacks
// only its chip, and naming it allows it to run.
std::vector<ScenarioDocument> read_documents(const std::string& path);
std::vector<ScenarioDocument> parse_documents(std::string_view text, const std::string& file_name);
ScenarioDocument parse_document(std::string_view text, const std::string& file_name);
std::vector<Scenario> read_scenarios(const std::string& path);
Scenario parse_scenario(std::string_view text, const std::string& file_name = "scenario.yaml");

}  // namespace cubesim
