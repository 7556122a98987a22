#include "models/scenario/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

#include "models/input/text.h"
#include "models/operators/family.h"
#include "models/scenario/keys.h"

namespace cubesim {
namespace {

void refuse_sections_of_others(const Field& map, const Family& given) {
  const Names own = names_below(given.keys, "");
  for (const Family* family : workload_families()) {
    for (const std::string_view section : names_below(family->keys, "")) {
      if (!map[section] || std::ranges::count(own, section) > 0) continue;
      if (family == workload_families().back()) map[section].refuse("this key needs `steps`", "Remove it");
      if (&given == workload_families().back())
        map[section].refuse("with `steps`, each step has its own", "Move it into a step");
      map[section].refuse(fmt::format("only a {} has this section, and this is a {}", family->name, given.name),
                          "Remove it");
    }
  }
}

}  // namespace

OperatorPtr read_workload(const Field& map, std::string_view holder) {
  const Family* given = nullptr;
  for (const Family* family : workload_families()) {
    if (!map[family->name]) continue;
    if (given != nullptr)
      map[family->name].refuse(fmt::format("the {} already has `{}`", holder, given->name), "Keep one workload");
    given = family;
  }
  if (given == nullptr) return nullptr;
  refuse_sections_of_others(map, *given);
  return given->read(map);
}

std::optional<Measured> read_measured(const Field& map) {
  if (!map["measured"]) return std::nullopt;
  Measured measured;
  read_keys(measured_keys(measured), map);
  return measured;
}

std::string read_scenario_name(const Field& document) {
  const Field name = document["name"];
  return name ? name.text() : repaired_utf8(std::filesystem::path(document.where().file).stem().string());
}

Scenario read_scenario(const Node& document) {
  Scenario scenario;
  scenario.source.document = document.where;
  scenario.warnings = warnings_in(document);
  const Field root(document, "", scenario.source.keys);
  const Keys leading = leading_keys(scenario);
  read_keys({leading.front()}, root);  // A later version may have other keys.
  root.expect_keys(keys_at(""));
  scenario.name = read_scenario_name(root);
  if (!root["name"] && scenario.name.find("\uFFFD") != std::string::npos) {
    scenario.warnings.emplace_back("The file's name is not UTF-8, and comes out garbled. Rename it, or add `name:`.");
  }
  read_keys(leading, root);
  scenario.workload = read_workload(root, "scenario");
  if (!scenario.workload) {
    Names names;
    for (const Family* family : workload_families()) names.push_back(family->name);
    root.refuse("the scenario has no workload", fmt::format("Add one of {}. {}", listed(names), kSmallestScenario));
  }
  scenario.measured = read_measured(root);
  return scenario;
}

}  // namespace cubesim
