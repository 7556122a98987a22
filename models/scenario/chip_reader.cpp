#include "models/scenario/chip_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

#include "models/chip/catalog.h"
#include "models/chip/parameter_reader.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/operators/family.h"
#include "models/scenario/chip_file.h"

namespace cubesim {
namespace {

Platform read_chip_at_depth(const Field& field, const Field& chip_field, int depth);

Platform with_software(const Chip& chip) {
  static std::mutex mutex;
  static std::map<std::string, Parameters> by_architecture;
  const std::scoped_lock lock(mutex);
  Parameters& software = by_architecture[chip.architecture];
  if (!software.empty()) return {chip, software};
  for (const Family* family : families()) {
    std::ranges::move(
        architecture_parameters("operators/" + std::string(family->name), chip.architecture, family->software),
        std::back_inserter(software));
  }
  return {chip, software};
}

std::string architecture_in(const Field& field) {
  const std::vector<std::string> names = architecture_names();
  return names[field.choice<std::size_t>(Names(names.begin(), names.end()))];
}

void keep_aivs_per_aic(Platform& chip) {
  Parameter& aivs = chip.parameter("aivs");
  const double scaled = chip.value("aics") * chip.aivs / chip.aics;
  if (scaled != aivs.value) aivs = {.key = aivs.key, .value = scaled, .origin = Origin::kUser, .spec = aivs.spec};
}

Platform read_chip_map(const Field& map, int depth) {
  const Field base = map["base"];
  const Field architecture = map["architecture"];
  if (base && architecture) architecture.refuse("a chip with a base has the base's architecture", "Keep one of them");
  map.expect_keys(chip_keys());
  Platform chip = architecture ? architecture_platform(architecture_in(architecture))
                               : read_chip_at_depth(map.required("base", "Ascend910B1"), map, depth + 1);
  read_parameters(map, chip.parameters);
  read_parameters(map, chip.software);
  for (const RetiredParameter& retired : retired_parameters()) {
    if (map[retired.key]) chip.warnings.push_back(retirement_notice(retired));
  }
  if (base && !map["aivs"]) keep_aivs_per_aic(chip);
  finish_chip(map, chip);
  if (const Field name = map["name"]) {
    chip.name = name.text();
  } else if (architecture || (chip.name == chip.base && !changed_parameters(chip).empty())) {
    chip.name = what_if_name(chip.base);
  }
  return chip;
}

Platform read_chip_file(const Field& field, const Field& chip_field, int depth) {
  const bool in_a_file = field.where().line > 0;
  const std::filesystem::path path =
      (in_a_file ? std::filesystem::path(field.where().file).parent_path() : "") / field.text();
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) {
    const std::string extension = lower_case(path.extension().string());
    if (field.text().find('/') == std::string::npos && extension != ".yaml" && extension != ".yml" &&
        extension != ".json") {
      field.refuse("unknown chip " + in_quotes(field.text()), chip_name_remedy(field.text()));
    }
    field.refuse("there is no chip file " + printable(path.string()),
                 in_a_file ? "The path is relative to the file that names it" : "Check the path");
  }
  const std::vector<Node> documents = parse_yaml(read_file(path), path);
  if (documents.size() != 1 || documents.front().kind != Node::Kind::kMap) {
    throw InputError({path}, "", "a chip file holds one map of keys", "`cubesim chips Ascend910B1` prints one to edit");
  }
  const Field root = chip_field.continued_in(documents.front());
  Platform chip = read_chip_map(root, depth);
  std::ranges::move(warnings_in(documents.front()), std::back_inserter(chip.warnings));
  if (!root["name"]) chip.name = repaired_utf8(path.stem().string());
  return chip;
}

Platform read_chip_at_depth(const Field& field, const Field& chip_field, int depth) {
  constexpr int kLongestChain = 16;
  if (depth > kLongestChain) field.refuse("the chain of bases never reaches a built-in chip", "Break the circle");
  if (field.is_map()) return read_chip_map(field, depth);
  if (const std::optional<Chip> chip = find_builtin_chip(field.text())) return with_software(*chip);
  return read_chip_file(field, chip_field, depth);
}

}  // namespace

Platform read_chip(const Field& field) { return read_chip_at_depth(field, field, 0); }

Platform read_chip(const std::string& name_or_path) {
  Field::Places places;
  const Node node = text_node(name_or_path);
  return read_chip(Field(node, "", places));
}

Platform builtin_platform(std::string_view name) { return with_software(builtin_chip(name)); }

Platform architecture_platform(const std::string& architecture) {
  Platform chip = with_software(architecture_chip(architecture));
  for (const std::string& name : builtin_chip_names()) {
    if (chip.base.empty() && builtin_chip(name).architecture == architecture) chip.base = name;
  }
  return chip;
}

std::string retirement_notice(const RetiredParameter& retired) {
  return fmt::format("chip.{} has no effect any more: {}.", retired.key, retired.successor);
}

const Names& chip_keys() {
  static const Names kKeys = [] {
    Names keys{"base", "name", "architecture"};
    for (const ParameterSpec& spec : parameter_specs()) keys.emplace_back(spec.key);
    for (const Family* family : families()) {
      for (const ParameterSpec& spec : family->software) keys.emplace_back(spec.key);
    }
    for (const RetiredParameter& retired : retired_parameters()) keys.push_back(retired.key);
    return keys;
  }();
  return kKeys;
}

std::string what_if_name(const std::string& base) { return base + " (modified)"; }

}  // namespace cubesim
