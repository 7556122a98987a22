#include "models/chip/chip_reader.h"

#include <algorithm>
#include <filesystem>

#include "models/chip/catalog.h"
#include "models/chip/chip_file.h"
#include "models/chip/parameter_reader.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"

namespace cubesim {
namespace {

Chip read_chip_at_depth(const Field& field, const Field& chip_field, int depth);

// A new chip of a known architecture. Its base is only what a written scenario gives its differences from.
Chip start_from_architecture(const Field& field) {
  const std::vector<std::string> names = architecture_names();
  const std::string& architecture = names[field.choice<std::size_t>(Names(names.begin(), names.end()))];
  Chip chip = architecture_chip(architecture);
  for (const std::string& name : builtin_chip_names()) {
    if (chip.base.empty() && builtin_chip(name).architecture == architecture) chip.base = name;
  }
  return chip;
}

void keep_aivs_per_aic(Chip& chip) {
  Parameter& aivs = *std::ranges::find(chip.parameters, "aivs", &Parameter::key);
  const double scaled = chip.value("aics") * chip.aivs / chip.aics;
  if (scaled != aivs.value) aivs = {.key = aivs.key, .value = scaled, .origin = Origin::kUser};
}

Chip read_chip_map(const Field& map, int depth) {
  const Field base = map["base"];
  const Field architecture = map["architecture"];
  if (base && architecture) architecture.refuse("a chip with a base has the base's architecture", "Keep one of them");
  if (!base && !architecture) {
    Chip unused{.parameters = blank_parameters()};
    read_parameters(map, {"base", "name", "architecture"}, unused);  // A misspelt `base` is the likelier fault.
  }
  Chip chip = architecture ? start_from_architecture(architecture)
                           : read_chip_at_depth(map.required("base", "Ascend910B1"), map, depth + 1);
  read_parameters(map, {"base", "name", "architecture"}, chip);
  if (base && !map["aivs"]) keep_aivs_per_aic(chip);
  finish_chip(map, chip);
  if (const Field name = map["name"]) {
    chip.name = name.text();
  } else if (architecture || (chip.name == chip.base && !changed_parameters(chip).empty())) {
    chip.name = what_if_name(chip.base);
  }
  return chip;
}

Chip read_chip_file(const Field& field, const Field& chip_field, int depth) {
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
  Chip chip = read_chip_map(root, depth);
  if (!root["name"]) chip.name = repaired_utf8(path.stem().string());
  return chip;
}

Chip read_chip_at_depth(const Field& field, const Field& chip_field, int depth) {
  constexpr int kLongestChain = 16;
  if (depth > kLongestChain) field.refuse("the chain of bases never reaches a built-in chip", "Break the circle");
  if (field.is_map()) return read_chip_map(field, depth);
  if (std::optional<Chip> chip = find_builtin_chip(field.text())) return std::move(*chip);
  return read_chip_file(field, chip_field, depth);
}

}  // namespace

Chip read_chip(const Field& field) { return read_chip_at_depth(field, field, 0); }

Chip read_chip(const std::string& name_or_path) {
  Field::Places places;
  const Node node = text_node(name_or_path);
  return read_chip(Field(node, "", places));
}

std::string what_if_name(const std::string& base) { return base + " (modified)"; }

}  // namespace cubesim
