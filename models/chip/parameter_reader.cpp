#include "models/chip/parameter_reader.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "models/input/builtin_files.h"
#include "models/input/limits.h"
#include "models/input/yaml_parser.h"

namespace cubesim {
namespace {

double read_figure(const Field& field, const ParameterSpec& spec) {
  const double value = field.number();
  if (spec.key == "aics" && value > static_cast<double>(limit_value(Limit::kCores))) {
    refuse_over_limit(Limit::kCores, field.where(), field.path(), fmt::format("{} cores are too many", value));
  }
  if (spec.whole) {
    return static_cast<double>(field.integer(std::llround(spec.valid.low), std::llround(spec.valid.high)));
  }
  if (value < spec.valid.low || value > spec.valid.high) {
    field.refuse(fmt::format("{} is out of range", value),
                 fmt::format("Use a number from {} to {}", spec.valid.low, spec.valid.high));
  }
  return value;
}

Range read_fit_range(const Field& field, const ParameterSpec& spec) {
  const std::vector<Field> ends = field.items();
  if (ends.size() != 2) field.refuse("a range has two ends", "Write it as [low, high]");
  const Range range{read_figure(ends[0], spec), read_figure(ends[1], spec)};
  if (range.low >= range.high) field.refuse("the range is empty", "Write it as [low, high]");
  return range;
}

void read_parameter(const Field& field, const ParameterSpec& spec, Parameter& parameter) {
  parameter.origin = Origin::kUser;
  parameter.source.clear();
  if (!field.is_map()) {
    parameter.value = read_figure(field, spec);
    return;
  }
  field.expect_keys({"value", "origin", "source", "range"});
  parameter.value = read_figure(field.required("value", "1"), spec);
  if (const Field origin = field["origin"]) parameter.origin = origin.choice<Origin>(kOriginNames);
  if (const Field source = field["source"]) parameter.source = source.text();
  if (const Field range = field["range"]) parameter.fit_range = read_fit_range(range, spec);
}

}  // namespace

Parameters blank_parameters(std::span<const ParameterSpec> specs) {
  Parameters parameters;
  for (const ParameterSpec& spec : specs)
    parameters.push_back({.key = spec.key, .value = std::numeric_limits<double>::quiet_NaN(), .spec = &spec});
  return parameters;
}

void read_parameters(const Field& map, Parameters& parameters) {
  for (Parameter& parameter : parameters) {
    if (const Field field = map[parameter.key]) read_parameter(field, *parameter.spec, parameter);
  }
}

Node parse_builtin_file(const std::string& stem) {
  const std::string path = stem + ".yaml";
  const auto file = std::ranges::find(builtin_files(), path, &BuiltinFile::path);
  if (file == builtin_files().end()) return {};
  std::vector<Node> documents = parse_yaml(file->text, "models/" + path);
  return documents.empty() ? Node{} : std::move(documents.front());
}

Parameters architecture_parameters(const std::string& folder, const std::string& architecture,
                                   std::span<const ParameterSpec> specs) {
  Field::Places places;
  Parameters parameters = blank_parameters(specs);
  const Node guesses = parse_builtin_file(folder + "/data/architectures/" + architecture);
  read_parameters({guesses, "", places}, parameters);
  const Node fit = parse_builtin_file(folder + "/data/fitted/" + architecture);
  for (Parameter& parameter : parameters) {
    if (const Field fitted = Field(fit, "", places)[parameter.key])
      parameter.value = read_figure(fitted, *parameter.spec);
  }
  return parameters;
}

void finish_chip(const Field& map, Chip& chip) {
  for (const Parameter& parameter : chip.parameters) {
    if (!std::isnan(parameter.value)) continue;
    map[parameter.key].refuse("a value is required", "Add one, or start from a built-in chip with base: NAME");
  }
  derive_fields(chip);
  if (const auto contradiction = find_contradiction(chip)) {
    map[contradiction->key].refuse(contradiction->problem, contradiction->remedy);
  }
}

}  // namespace cubesim
