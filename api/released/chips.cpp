// The released chip.h and catalog.h.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "api/released/convert.h"
#include "models/chip/catalog.h"
#include "models/scenario/chip_reader.h"

namespace cubesim::released {
namespace {

constexpr auto kHardwareFields = [](auto& v) {
  return std::tie(v.name, v.base, v.architecture, v.clock, v.aics, v.aivs, v.buffer_size, v.l2_size, v.hbm_size,
                  v.hbm_peak, v.hbm_sustained, v.l2_peak, v.gm_to_l1_peak, v.l0c_to_gm, v.cube_k_per_cycle,
                  v.profiler_peaks);
};

template <typename From, typename To>
void convert_hardware(const From& from, To& to) {
  convert_each(kHardwareFields(from), kHardwareFields(to),
               std::make_index_sequence<std::tuple_size_v<decltype(kHardwareFields(to))>>());
}

// The released chip had its software's costs as fields.
template <typename ReleasedChip, typename Visit>
void for_each_cost(ReleasedChip& chip, Visit visit) {
  for (const auto& [name, costs] : {std::pair{"basic", &chip.basic},
                                    {"norm", &chip.norm},
                                    {"norm_constant", &chip.norm_constant},
                                    {"mdl", &chip.mdl},
                                    {"mdl_constant", &chip.mdl_constant},
                                    {"catlass", &chip.catlass}}) {
    for (const auto& [part, cost] : {std::pair{"start_up", &costs->start_up},
                                     {"call", &costs->per_call},
                                     {"tile", &costs->per_tile},
                                     {"copy", &costs->per_copy},
                                     {"step", &costs->per_step}})
      visit(fmt::format("{}_{}_cycles", name, part), *cost);
  }
  visit("kfc_start_up_cycles", chip.messaging.start_up);
  visit("kfc_post_cycles", chip.messaging.post);
  visit("kfc_decode_cycles", chip.messaging.decode);
  visit("copy_start_up_cycles", chip.copy_start_up);
  visit("epilogue_tile_cycles", chip.epilogue_per_tile);
}

Platform with_parameters_of(const Chip& chip) {
  if (chip.parameters.empty()) return {};
  Platform platform = builtin_platform(chip.base);
  platform.name = chip.name;
  for (const Parameter& parameter : chip.parameters) {
    const auto retired = std::ranges::find(retired_parameters(), parameter.key, &RetiredParameter::key);
    if (retired == retired_parameters().end()) {
      convert(parameter, platform.parameter(parameter.key));
    } else if (parameter.value != 0) {
      platform.warnings.push_back(retirement_notice(*retired));
    }
  }
  cubesim::derive_fields(platform);
  return platform;
}

}  // namespace

// A program may have changed the fields as well as the parameters.
void convert(const Chip& from, Platform& to) {
  to = with_parameters_of(from);
  convert_hardware(from, to);
  auto& from_l1 = to.move_rate[cubesim::Buffer::kL1];
  from_l1[cubesim::Buffer::kL0A] = from.l1_to_l0a;
  from_l1[cubesim::Buffer::kL0B] = from.l1_to_l0b;
  if (!from.has_l0c_to_ub) to.move_rate[cubesim::Buffer::kL0C] = {};
  for_each_cost(from, [&](const std::string& key, Cycles cost) {
    if (to.is_software(key)) to.parameter(key).value = cost.count;
  });
}

void convert(const Platform& from, Chip& to) {
  convert_hardware(from, to);
  convert(from.all_parameters(), to.parameters);
  for (const RetiredParameter& retired : retired_parameters())
    to.parameters.push_back({std::string(retired.key), 0, Origin::kAssumed});
  to.l1_to_l0a = from.move_rate[cubesim::Buffer::kL1][cubesim::Buffer::kL0A];
  to.l1_to_l0b = from.move_rate[cubesim::Buffer::kL1][cubesim::Buffer::kL0B];
  to.has_l0c_to_ub = from.can_move(cubesim::Buffer::kL0C, cubesim::Buffer::kUb);
  for_each_cost(to, [&](const std::string& key, Cycles& cost) { cost = {to.value(key)}; });
}

std::span<const ParameterSpec> parameter_specs() {
  static const std::vector<ParameterSpec> kSpecs = [] {
    std::vector<ParameterSpec> specs;
    for (const cubesim::Parameter& parameter : builtin_platform(builtin_chip_names().front()).all_parameters())
      specs.push_back(converted<ParameterSpec>(*parameter.spec));
    for (const RetiredParameter& retired : retired_parameters())
      specs.push_back({retired.key, retired.successor, {0, 1e7}});
    return specs;
  }();
  return kSpecs;
}

double Chip::value(std::string_view key) const {
  return parameters.at(std::ranges::find(parameters, key, &Parameter::key) - parameters.begin()).value;
}

Chip Chip::with(std::string_view key, double new_value) const {
  Chip changed = *this;
  Parameter& parameter =
      changed.parameters.at(std::ranges::find(parameters, key, &Parameter::key) - parameters.begin());
  if (std::exchange(parameter.value, new_value) != new_value) parameter.origin = Origin::kUser;
  derive_fields(changed);
  return changed;
}

void derive_fields(Chip& chip) {
  std::vector<Parameter> given = chip.parameters;
  convert(with_parameters_of(chip), chip);
  chip.parameters = std::move(given);
}

std::optional<Contradiction> find_contradiction(const Chip& chip) {
  return converted<std::optional<Contradiction>>(cubesim::find_contradiction(converted<Platform>(chip)));
}

std::vector<std::string> builtin_chip_names() { return cubesim::builtin_chip_names(); }
std::vector<std::string> architecture_names() { return cubesim::architecture_names(); }
std::string chip_name_remedy(std::string_view unknown_name) { return cubesim::chip_name_remedy(unknown_name); }
Chip builtin_chip(std::string_view name) { return converted<Chip>(builtin_platform(name)); }

std::optional<Chip> find_builtin_chip(std::string_view name) {
  return cubesim::find_builtin_chip(name) ? std::optional(builtin_chip(name)) : std::nullopt;
}

Chip architecture_chip(const std::string& architecture) { return converted<Chip>(architecture_platform(architecture)); }

}  // namespace cubesim::released
