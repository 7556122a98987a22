#include "api/commands/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/input/yaml_writer.h"
#include "models/scenario/chip_reader.h"

namespace cubesim {
namespace {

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
      refuse_option("only", "no scenario is named " + in_quotes(name),
                    spelling_remedy(name, {names.begin(), names.end()}));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == name) kept.push_back(documents[i]);
    }
  }
  documents = std::move(kept);
}

void change_all(std::vector<ScenarioDocument>& documents, const std::string& key, const std::string& value,
                const char* flag) {
  for (ScenarioDocument& document : documents) document = document.with(key, value, flag);
}

// As a compiler takes them: the values are text, and a name alone is 1.
void apply_compiler_options(std::vector<ScenarioDocument>& documents, const Options& options) {
  for (const std::string& define : options.values("define")) {
    const std::size_t equals = define.find('=');
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    change_all(documents, "source.defines." + define.substr(0, equals), json_line(text_node(value)), "--define");
  }
  Node folders = list_node({});
  for (const std::string& folder : options.values("include")) folders.children.push_back(text_node(folder));
  if (!folders.children.empty()) change_all(documents, "source.include", json_line(folders), "--include");
}

void apply_setting(std::vector<ScenarioDocument>& documents, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) {
    refuse_option("set", in_quotes(setting) + " has no value", "Write KEY=VALUE, such as schedule.k_stagger=true");
  }
  change_all(documents, setting.substr(0, equals), setting.substr(equals + 1), "--set");
}

}  // namespace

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

void select_documents(std::vector<ScenarioDocument>& documents, const Options& options) {
  if (options.has("only")) keep_only(documents, options.values("only"));
  if (const auto step = options.value("step")) {
    for (ScenarioDocument& document : documents) document = document.with_only_step(*step);
  }
  if (options.has("allow-source")) {
    for (ScenarioDocument& document : documents) document = document.with_programs_allowed();
  }
  if (const auto chip = options.value("chip")) change_all(documents, "chip", *chip, "--chip");
  apply_compiler_options(documents, options);
  for (const std::string& setting : options.values("set")) apply_setting(documents, setting);
}

void forget_changed_measurements(std::vector<ScenarioDocument>& documents, const Options& options) {
  const auto changes_the_kernel = [](const std::string& setting) {
    return !setting.starts_with("name=") && !setting.starts_with("description=");
  };
  const auto sets_measured = [](const std::string& setting) { return setting.starts_with("measured"); };
  const std::vector<std::string> settings = options.values("set");
  const bool is_changed =
      std::ranges::any_of(settings, changes_the_kernel) || options.has("chip") || options.has("define");
  if (is_changed && std::ranges::none_of(settings, sets_measured)) {
    for (ScenarioDocument& document : documents) document = document.with("measured", "null", "--set");
  }
}

const ScenarioDocument& only_document_of(const std::vector<ScenarioDocument>& documents, const std::string& file_name) {
  if (documents.size() == 1) return documents.front();
  throw InputError({file_name}, "", fmt::format("this holds {} scenarios, and the command takes one", documents.size()),
                   "Pick one by its name, as in --only " + in_quotes(documents.front().name()));
}

Platform named_chip(const Options& options) {
  Field::Places places;
  const Node value = parse_yaml_value(options.value("chip").value(), "--chip");
  return read_chip(Field(value, "chip", places));
}

}  // namespace cubesim
