#include "cli/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/progress.h"
#include "models/input/slips.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/value_list.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/chip_reader.h"

namespace cubesim {
namespace {

std::vector<std::string> scenario_files_at(const std::string& operand) {
  std::error_code error;
  if (!std::filesystem::is_directory(operand, error)) return {operand};
  std::vector<std::string> files;
  for (std::filesystem::directory_iterator entry(operand, error), end; entry != end; entry.increment(error)) {
    const std::string extension = lower_case(entry->path().extension().string());
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (!hidden && (extension == ".yaml" || extension == ".yml")) files.push_back(entry->path());
  }
  if (error)
    throw InputError({operand}, "", "cannot read the folder: " + lower_case(error.message()), "Check the path");
  if (files.empty()) throw InputError({operand}, "", "the folder holds no .yaml file", "Name the scenario files");
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> document_names(const std::vector<ScenarioDocument>& documents) {
  std::vector<std::string> names(documents.size());
  std::ranges::transform(documents, names.begin(), &ScenarioDocument::name);
  return names;
}

void keep_only(std::vector<ScenarioDocument>& documents, const std::vector<std::string>& wanted) {
  const std::vector<std::string> names = document_names(documents);
  std::vector<ScenarioDocument> kept;
  for (const std::string& name : wanted) {
    if (std::ranges::count(names, name) == 0) {
      refuse_option(kOnlyOption.name, "no scenario is named " + in_quotes(name),
                    spelling_remedy(name, {names.begin(), names.end()}));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == name) kept.push_back(documents[i]);
    }
  }
  documents = std::move(kept);
}

void apply_setting(std::vector<ScenarioDocument>& documents, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) {
    refuse_option(kSetOption.name, in_quotes(setting) + " has no value",
                  "Write KEY=VALUE, such as schedule.k_stagger=true");
  }
  for (ScenarioDocument& document : documents) {
    document = document.with(setting.substr(0, equals), setting.substr(equals + 1), "--set");
  }
}

void warn_of_split_thousands(const Arguments& arguments, const std::string& option) {
  for (const std::string& text : arguments.values(option)) {
    const std::vector<std::string> values = split_value_list(text);
    if (std::ranges::none_of(values, [&](const std::string& value) {
          return value.size() == 3 && may_group_thousands(text, text.find("," + value) + 1);
        }))
      continue;
    print_warning(thousands_warning({"--" + option}, listed({values.begin(), values.end()}, "and")));
  }
}

}  // namespace

std::vector<Scenario> Inputs::scenarios() const {
  std::vector<Scenario> all;
  all.reserve(documents.size());
  for (const ScenarioDocument& document : documents) all.push_back(document.scenario());
  return all;
}

const ScenarioDocument& Inputs::only_document() const {
  if (documents.size() == 1) return documents.front();
  throw InputError({display_name(files.front())}, "",
                   fmt::format("this holds {} scenarios, and the command takes one", documents.size()),
                   "Pick one by its name, as in --only " + in_quotes(documents.front().name()));
}

Platform named_chip(const Arguments& arguments) {
  Field::Places places;
  const Node value = parse_yaml_value(arguments.value("chip").value(), "--chip");
  return read_chip(Field(value, "chip", places));
}

Inputs read_inputs(const Arguments& arguments) {
  for (const char* option : {"vary", "toggle"}) warn_of_split_thousands(arguments, option);
  Inputs inputs;
  for (const std::string& operand : arguments.operands()) {
    for (const std::string& file : scenario_files_at(operand)) {
      std::ranges::move(read_documents(file), std::back_inserter(inputs.documents));
      inputs.files.push_back(file);
    }
  }
  if (arguments.has(kOnlyOption.name)) keep_only(inputs.documents, arguments.values(kOnlyOption.name));
  if (const auto step = arguments.value(kStepOption.name)) {
    for (ScenarioDocument& document : inputs.documents) document = document.with_only_step(*step);
  }
  for (const std::string& setting : arguments.values(kSetOption.name)) apply_setting(inputs.documents, setting);
  for (const ScenarioDocument& document : inputs.documents) {
    std::ranges::move(document.chip_files(), std::back_inserter(inputs.files));
  }
  return inputs;
}

}  // namespace cubesim
