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

const Family& family_in(const Field& document) {
  const Family* given = nullptr;
  Names names;
  for (const Family* family : families()) {
    names.push_back(family->name);
    if (!document[family->name]) continue;
    if (given != nullptr)
      document[family->name].refuse(fmt::format("the scenario already has `{}`", given->name), "Keep one workload");
    given = family;
  }
  if (given == nullptr)
    document.refuse("the scenario has no workload", fmt::format("Add one of {}. {}", listed(names), kSmallestScenario));
  return *given;
}

void refuse_sections_of_others(const Field& document, const Family& given) {
  const Names own = names_below(given.keys, "");
  for (const Family* family : families()) {
    for (const std::string_view section : names_below(family->keys, "")) {
      if (!document[section] || std::ranges::count(own, section) > 0) continue;
      document[section].refuse(fmt::format("only a {} has this section, and this is a {}", family->name, given.name),
                               "Remove it");
    }
  }
}

}  // namespace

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
  const Family& family = family_in(root);
  refuse_sections_of_others(root, family);
  scenario.workload = family.read(root);
  if (root["measured"]) {
    scenario.measured.emplace();
    read_keys(measured_keys(scenario), root);
  }
  return scenario;
}

}  // namespace cubesim
