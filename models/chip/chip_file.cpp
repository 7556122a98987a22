#include "models/chip/chip_file.h"

#include <algorithm>

#include "models/chip/catalog.h"
#include "models/input/yaml_writer.h"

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

std::string to_chip_file(const Chip& chip) {
  const std::vector<Parameter> changed = changed_parameters(chip);
  Node map = map_node();
  map.add("base", text_node(chip.base));
  for (const Parameter& parameter : chip.parameters) {
    if (parameter.origin == Origin::kFitted || std::ranges::count(changed, parameter.key, &Parameter::key) > 0) {
      map.add(parameter.key, number_node(parameter.value));
    }
  }
  return yaml_document(map);
}

std::string to_annotated_chip_file(const Chip& chip) {
  std::string text = "base: " + chip.base + "\n";
  // An edited copy of a built-in chip must not pass for it.
  if (chip.name != chip.base) text += "name: " + yaml_line(text_node(chip.name)) + "\n";
  for (std::size_t i = 0; i < chip.parameters.size(); ++i) {
    text += "# " + std::string(parameter_specs()[i].meaning) + "\n";
    text += chip.parameters[i].key + ": " + yaml_line(annotated_node(chip.parameters[i])) + "\n";
  }
  return text;
}

std::vector<Parameter> changed_parameters(const Chip& chip) {
  const Chip base = builtin_chip(chip.base);
  std::vector<Parameter> changed;
  for (std::size_t i = 0; i < chip.parameters.size(); ++i) {
    // Left out, `aivs` would follow `aics`.
    const bool would_scale = chip.parameters[i].key == "aivs" && chip.aics != base.aics;
    if (chip.parameters[i].value != base.parameters[i].value || would_scale) changed.push_back(chip.parameters[i]);
  }
  return changed;
}

}  // namespace cubesim
