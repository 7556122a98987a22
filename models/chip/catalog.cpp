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
  static constexpr auto kOtherNames =
      std::to_array<Synonym>({{"950pr9589", "950pr"}, {"950dt9581", "950dt"}, {"910c", "9109392"}});
  return std::string(
      usual_name(std::string_view(plain).substr(plain.starts_with(kFamily) ? kFamily.size() : 0), kOtherNames));
}

Chip load_builtin_chip(const std::string& name) {
  const Node root = parse_builtin_file("chip/data/" + name);
  Field::Places places;
  const Field map(root, "", places);
  // A part takes what nothing publishes for it, such as its HBM's rate, from the nearest chip with the same memory.
  Chip chip = map["base"] ? load_builtin_chip(map["base"].text()) : architecture_chip(map["architecture"].text());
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
  const std::string given = short_chip_name(unknown_name);
  if (given.starts_with("310") || given.starts_with("910p") || given == "910" || given == "910a") {
    return "The 310 family and the first 910 are not modelled, as their cores do not have separate cube and vector "
           "parts. The " +
           choices;
  }
  if (!nearest || given == "910b") return "The " + choices;
  return "Did you mean " + *std::ranges::find(names, *nearest, short_chip_name) + "? The " + choices;
}

Chip builtin_chip(std::string_view name) {
  if (std::optional<Chip> chip = find_builtin_chip(name)) return std::move(*chip);
  throw InputError({}, "chip", "unknown chip " + in_quotes(name), chip_name_remedy(name));
}

}  // namespace cubesim
