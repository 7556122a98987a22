#include "models/scenario/chip_file.h"

#include <algorithm>

#include "models/input/yaml_writer.h"
#include "models/scenario/chip_reader.h"

namespace cubesim {
namespace {

Node annotated_node(const Parameter& parameter) {
  Node map = map_node();
  map.add("value", number_node(parameter.value));
  map.add("origin", text_node(name_of(parameter.origin)));
  if (const auto& range = parameter.fit_range)
    map.add("range", list_node({number_node(range->low), number_node(range->high)}));
  if (!parameter.source.empty()) map.add("source", text_node(parameter.source));
  return map;
}

}  // namespace

Node chip_node(const Platform& chip) {
  const std::vector<Parameter> changed = changed_parameters(chip);
  if (changed.empty() && chip.name == chip.base) return text_node(chip.name);
  Node map = map_node();
  map.add("base", text_node(chip.base));
  if (changed.empty() || chip.name != what_if_name(chip.base)) map.add("name", text_node(chip.name));
  for (const Parameter& parameter : changed) map.add(parameter.key, number_node(parameter.value));
  return map;
}

std::string to_chip_file(const Platform& chip) {
  const std::vector<Parameter> changed = changed_parameters(chip);
  Node map = map_node();
  map.add("base", text_node(chip.base));
  for (const Parameter& parameter : chip.all_parameters()) {
    if (parameter.origin == Origin::kFitted || std::ranges::count(changed, parameter.key, &Parameter::key) > 0) {
      map.add(parameter.key, number_node(parameter.value));
    }
  }
  return yaml_document(map);
}

std::string to_annotated_chip_file(const Platform& chip) {
  std::string text = "base: " + chip.base + "\n";
  // An edited copy of a built-in chip must not pass for it.
  if (chip.name != chip.base) text += "name: " + yaml_line(text_node(chip.name)) + "\n";
  for (const Parameter& parameter : chip.all_parameters())
    text += "# " + parameter.spec->meaning + "\n" + parameter.key + ": " + yaml_line(annotated_node(parameter)) + "\n";
  return text;
}

std::vector<Parameter> changed_parameters(const Platform& chip) {
  const Platform base = builtin_platform(chip.base);
  std::vector<Parameter> changed;
  for (const auto list : std::array<Parameters Platform::*, 2>{&Platform::parameters, &Platform::software}) {
    for (std::size_t i = 0; i < (chip.*list).size(); ++i) {
      const Parameter& parameter = (chip.*list)[i];
      // Left out, `aivs` would follow `aics`.
      const bool would_scale = parameter.key == "aivs" && chip.aics != base.aics;
      if (parameter.value != (base.*list)[i].value || would_scale) changed.push_back(parameter);
    }
  }
  return changed;
}

}  // namespace cubesim
