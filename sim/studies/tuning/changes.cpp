#include "sim/studies/tuning/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/input/yaml_writer.h"
#include "models/scenario/document.h"
#include "models/scenario/keys.h"
#include "models/scenario/plan.h"
#include "models/scenario/writer.h"

namespace cubesim {
namespace {

// In the order of the document. A key of some stage is one value, with all that is below it.
void add_values(const Node& map, const std::string& prefix, int stage, std::vector<KeyValue>& values) {
  for (const Node& entry : map.children) {
    const std::string path = prefix + entry.key;
    const Key* key = find_key(path);
    if (key != nullptr && entry.kind == Node::Kind::kMap &&
        (key->is_open() || (key->stage == 0 && !keys_at(path).empty()))) {
      add_values(entry, path + ".", key->stage, values);
    } else {
      values.push_back({key != nullptr ? key->stage : stage, path, yaml_line(entry)});
    }
  }
}

Scenario without_remarks(const Scenario& scenario) {
  return {.name = "kernel", .chip = scenario.chip, .l2 = scenario.l2, .workload = scenario.workload};
}

Scenario in_context_of(const Scenario& other, const ScenarioDocument& document) {
  Scenario scenario = document.with_programs_allowed().scenario();  // It was written from one that had been let in.
  scenario.context = other.context;
  return scenario;
}

std::vector<KeyValue> values_of(const Scenario& scenario) {
  std::vector<KeyValue> values;
  add_values(scenario_node(without_remarks(scenario)), "", 0, values);
  return values;
}

// By stage. A key that is to go has the value null.
std::vector<KeyValue> differences(const std::vector<KeyValue>& from, const std::vector<KeyValue>& to) {
  std::vector<KeyValue> found;
  for (const KeyValue& wanted : to) {
    const auto before = std::ranges::find(from, wanted.path, &KeyValue::path);
    if (before == from.end() || before->value != wanted.value) found.push_back(wanted);
  }
  for (const KeyValue& before : from) {
    if (std::ranges::count(to, before.path, &KeyValue::path) == 0) found.push_back({before.stage, before.path, "null"});
  }
  std::ranges::stable_sort(found, {}, &KeyValue::stage);
  return found;
}

}  // namespace

std::string task_text(const Scenario& scenario) {
  std::string text;
  for (const KeyValue& key : values_of(plan(scenario).scenario)) {
    if (key.stage == 0) text += key.path + ": " + key.value + "\n";
  }
  return text;
}

std::vector<KeyValue> changed_keys(const Scenario& from, const Scenario& to) {
  return differences(values_of(from), values_of(to));
}

ScenarioDocument with_settings(ScenarioDocument document, const std::vector<std::string>& settings, const char* flag) {
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    document = document.with(setting.substr(0, equals), setting.substr(equals + 1), flag);
  }
  return document;
}

std::optional<Scenario> as_the_library_runs_it(const Scenario& resolved) {
  const std::vector<std::string> settings = resolved.workload->library_settings();
  if (settings.empty()) return std::nullopt;
  try {
    const ScenarioDocument document = parse_document(to_yaml(without_remarks(resolved)), "tune");
    Scenario library = in_context_of(resolved, with_settings(document, settings, "tune"));
    if (differences(values_of(resolved), values_of(plan(library).scenario)).empty()) return std::nullopt;
    return library;
  } catch (const InputError&) {  // The library does not take this product.
    return std::nullopt;
  }
}

std::vector<KernelChange> changes_between(const Scenario& from, const Scenario& to) {
  const std::vector<KeyValue> keys = changed_keys(from, to);
  ScenarioDocument document = parse_document(to_yaml(without_remarks(from)), "tune");
  std::vector<KernelChange> changes;
  std::string description;
  for (auto key = keys.begin(); key != keys.end(); ++key) {
    document = document.with(key->path, key->value, "tune");
    description += fmt::format("{}{}: {}", description.empty() ? "" : ", ", key->path.substr(key->path.rfind('.') + 1),
                               key->value == "null" ? "none" : key->value);
    // Keys that the table does not have are the user's own, and each is a step.
    if (key + 1 != keys.end() && key[1].stage == key->stage && find_key(key->path) != nullptr) continue;
    try {
      Scenario scenario = plan(in_context_of(from, document)).scenario;
      changes.push_back({std::exchange(description, ""), std::move(scenario)});
    } catch (const InputError&) {  // The next step takes this one in.
    } catch (const KernelFault&) {
    }
  }
  return changes;
}

}  // namespace cubesim
