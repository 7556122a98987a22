#include "models/scenario/document.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/chip_reader.h"
#include "models/scenario/overrides.h"
#include "models/scenario/plan.h"
#include "models/scenario/reader.h"
#include "models/scenario/spellings.h"
#include "models/scenario/steps/sequence.h"
#include "models/scenario/steps/steps.h"

namespace cubesim {

struct ScenarioDocument::Contents {
  Node root;
  std::optional<std::string> step;
  bool allows_programs = false;
};

namespace {

ScenarioDocument as_document(Node root) {
  if (root.kind != Node::Kind::kMap) {
    throw InputError(root.where, "", "this is not a scenario, which is keys with values", kSmallestScenario);
  }
  respell_keys(root, "");
  return ScenarioDocument(
      std::make_shared<const ScenarioDocument::Contents>(ScenarioDocument::Contents{std::move(root)}));
}

void refuse_program(const OperatorPtr& workload, const SourceMap& source) {
  if (!workload) return;
  if (const StepsSpec* list = steps_of(*workload)) {
    for (const Step& step : list->steps) refuse_program(step.workload, step.source);
  } else if (workload->runs_a_program()) {
    source.refuse(std::string(workload->family().name), "this would compile a program and run it with your rights",
                  "If you trust it, add --allow-source, or in Python allow_source=True");
  }
}

bool names_ascend_c(const std::filesystem::path& path) {
  return std::ranges::count(Names{".asc", ".cpp", ".cc", ".cxx"}, lower_case(path.extension().string())) > 0;
}

ScenarioDocument document_of_source(const std::string& path) {
  Node root{.kind = Node::Kind::kMap, .where = {path}};
  root.add("source", root)
      .add("file", {.kind = Node::Kind::kScalar, .text = std::filesystem::path(path).filename(), .where = {path}});
  return as_document(std::move(root)).with_programs_allowed();
}

}  // namespace

ScenarioDocument ScenarioDocument::with(std::string_view key, std::string_view value, std::string_view flag) const {
  auto changed = std::make_shared<Contents>(*contents_);
  override_key(changed->root, key, value, std::string(flag), changed->step);
  return ScenarioDocument(std::move(changed));
}

ScenarioDocument ScenarioDocument::with_only_step(std::string name) const {
  auto changed = std::make_shared<Contents>(*contents_);
  changed->step = std::move(name);
  return ScenarioDocument(std::move(changed));
}

ScenarioDocument ScenarioDocument::with_programs_allowed() const {
  auto changed = std::make_shared<Contents>(*contents_);
  changed->allows_programs = true;
  return ScenarioDocument(std::move(changed));
}

Scenario ScenarioDocument::scenario() const {
  const Node& root = contents_->root;
  if (root.where.line == 0 && names_ascend_c(root.where.file) && root.find("chip") == nullptr)
    throw InputError(root.where, "chip", "a source file does not say which chip it is for",
                     "Add, for example, --chip 910B2");
  Scenario whole = read_scenario(root);
  if (!contents_->allows_programs) refuse_program(whole.workload, whole.source);
  if (!contents_->step) return whole;
  if (whole.workload->runs_a_program()) {
    if (const auto launches = plan(whole).sequence) whole.workload = launches->resolved;
  }
  return step_in_context(whole, *contents_->step, "--step");
}

std::string ScenarioDocument::name() const {
  Field::Places places;
  return read_scenario_name({contents_->root, "", places});
}

std::vector<std::string> ScenarioDocument::chip_files() const {
  Field::Places places;
  try {
    read_chip(Field(contents_->root, "", places)["chip"]);
  } catch (const InputError&) {
    // A later with() may yet supply the chip, and otherwise scenario() says what is wrong.
  }
  std::set<std::string> files;
  for (const auto& place : places) {
    if (place.second.line > 0 && place.second.file != contents_->root.where.file) files.insert(place.second.file);
  }
  return {files.begin(), files.end()};
}

std::vector<ScenarioDocument> parse_documents(std::string_view text, const std::string& file_name) {
  std::vector<ScenarioDocument> documents;
  for (Node& root : parse_yaml(text, file_name)) {
    if (root.kind != Node::Kind::kList) {
      documents.push_back(as_document(std::move(root)));
      continue;
    }
    // JSON has no `---`, so it holds several scenarios as an array.
    for (Node& item : root.children) documents.push_back(as_document(std::move(item)));
  }
  if (documents.empty()) throw InputError({file_name}, "", "the file holds no scenario", kSmallestScenario);
  return documents;
}

std::vector<ScenarioDocument> read_documents(const std::string& path) {
  if (names_ascend_c(path)) return {document_of_source(path)};
  return parse_documents(read_file(path), display_name(path));
}

std::vector<Scenario> read_scenarios(const std::string& path) {
  std::vector<Scenario> scenarios;
  for (const ScenarioDocument& document : read_documents(path)) scenarios.push_back(document.scenario());
  return scenarios;
}

ScenarioDocument parse_document(std::string_view text, const std::string& file_name) {
  const std::vector<ScenarioDocument> documents = parse_documents(text, file_name);
  if (documents.size() > 1) throw InputError({file_name}, "", "this holds several scenarios", "Give just one");
  return documents.front();
}

Scenario parse_scenario(std::string_view text, const std::string& file_name) {
  return parse_document(text, file_name).scenario();
}

}  // namespace cubesim
