#include "models/chip/catalog.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "models/chip/parameter_reader.h"
#include "models/input/builtin_files.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

constexpr std::string_view kDataExtension = ".yaml";

// The stems of the files directly inside a folder below models/.
std::vector<std::string> builtin_stems(std::string_view folder) {
  std::vector<std::string> stems;
  for (const BuiltinFile& file : builtin_files()) {
    if (!file.path.starts_with(folder) || file.path.find('/', folder.size()) != std::string_view::npos) continue;
    stems.emplace_back(file.path.substr(folder.size(), file.path.size() - folder.size() - kDataExtension.size()));
  }
  return stems;
}

std::string short_chip_name(std::string_view name) {
  constexpr std::string_view kFamily = "ascend";
  const std::string plain = folded(name);
  return plain.starts_with(kFamily) ? plain.substr(kFamily.size()) : plain;
}

Chip load_builtin_chip(const std::string& name) {
  const Node root = parse_builtin_file("chip/data/" + name);
  Field::Places places;
  const Field map(root, "", places);
  Chip chip = architecture_chip(map.required("architecture", "a2").text());
  chip.name = chip.base = name;
  read_parameters(map, chip.parameters);
  finish_chip(map, chip);
  return chip;
}

}  // namespace

std::vector<std::string> builtin_chip_names() { return builtin_stems("chip/data/"); }
std::vector<std::string> architecture_names() { return builtin_stems("chip/data/architectures/"); }

Chip architecture_chip(const std::string& architecture) {
  return {.architecture = architecture, .parameters = architecture_parameters("chip", architecture, parameter_specs())};
}

std::optional<Chip> find_builtin_chip(std::string_view name) {
  const std::vector<std::string> names = builtin_chip_names();
  const auto found = std::ranges::find(names, short_chip_name(name), short_chip_name);
  if (found == names.end()) return std::nullopt;
  static std::mutex mutex;
  static std::map<std::string, Chip> loaded;
  const std::scoped_lock lock(mutex);
  if (!loaded.contains(*found)) loaded.emplace(*found, load_builtin_chip(*found));
  return loaded.at(*found);
}

std::string chip_name_remedy(std::string_view unknown_name) {
  const std::vector<std::string> names = builtin_chip_names();
  std::vector<std::string> short_names(names.size());
  std::ranges::transform(names, short_names.begin(), short_chip_name);
  const auto nearest = nearest_spelling(short_chip_name(unknown_name), {short_names.begin(), short_names.end()});
  std::string choices = "built-in chips are " + listed({names.begin(), names.end()}, "and");
  if (!nearest) return "The " + choices;
  return "Did you mean " + *std::ranges::find(names, *nearest, short_chip_name) + "? The " + choices;
}

Chip builtin_chip(std::string_view name) {
  if (std::optional<Chip> chip = find_builtin_chip(name)) return std::move(*chip);
  throw InputError({}, "chip", "unknown chip " + in_quotes(name), chip_name_remedy(name));
}

}  // namespace cubesim
