#include "sim/studies/tuning/changes.h"

#include <fmt/core.h>

#include <functional>

#include "models/blocks/tiling/check.h"
#include "models/operators/matmul/matmul.h"
#include "models/scenario/names.h"

namespace cubesim {
namespace {

std::string key_value(std::int64_t value) { return std::to_string(value); }
std::string key_value(bool value) { return value ? "true" : "false"; }
std::string key_value(const std::string& value) { return value; }
std::string key_value(const Mnk& value) { return list_text(value); }
std::string key_value(Axis value) { return std::string(scenario_names::name_in(scenario_names::kAxes, value)); }
std::string key_value(Mode value) { return std::string(scenario_names::name_in(scenario_names::kModes, value)); }
std::string key_value(IbShare value) { return std::string(scenario_names::name_in(scenario_names::kIbShares, value)); }
std::string key_value(Iterate value) { return std::string(scenario_names::name_in(scenario_names::kIterates, value)); }
std::string key_value(Preload value) { return std::string(scenario_names::name_in(scenario_names::kPreloads, value)); }
std::string key_value(const Swizzle& value) {
  return fmt::format("{{offset: {}, direction: {}}}", value.offset, value.direction);
}
std::string key_value(const L2Tiling& value) {
  using enum L2Tiling::Form;
  if (value.form == kOff || value.form == kOptimizer) return key_value(value.form == kOptimizer);
  return fmt::format("{{{}: [{}, {}]}}", value.form == kBlock ? "block" : "rounds", value.along_m, value.along_n);
}
template <typename Value>
std::string key_value(const std::optional<Value>& value) {
  return value ? key_value(*value) : "none";
}

struct KernelKey {
  std::string name;
  std::function<std::string(const MatmulSpec&)> value;
  std::function<void(const MatmulSpec& from, MatmulSpec& to)> copy;
};

template <typename Section, typename Value>
KernelKey kernel_key(const char* name, Section MatmulSpec::*section, Value Section::*field) {
  return {name, [=](const MatmulSpec& spec) { return key_value(spec.*section.*field); },
          [=](const MatmulSpec& from, MatmulSpec& to) { to.*section.*field = from.*section.*field; }};
}

// Keys that only make sense together are one group. The tiles come before the toggles that act on them.
const std::vector<std::vector<KernelKey>>& kernel_key_groups() {
  const auto tiling = [](const char* name, auto field) { return kernel_key(name, &MatmulSpec::tiling, field); };
  const auto toggle = [](const char* name, auto field) { return kernel_key(name, &MatmulSpec::schedule, field); };
  static const std::vector<std::vector<KernelKey>> groups{
      {toggle("template", &Schedule::template_name), toggle("mode", &Schedule::mode),
       toggle("aiv_per_aic", &Schedule::aiv_per_aic), toggle("ibshare", &Schedule::ibshare),
       toggle("iterate", &Schedule::iterate), toggle("async", &Schedule::async)},
      {tiling("cores", &Tiling::cores), tiling("single_core", &Tiling::single_core), tiling("base", &Tiling::base),
       toggle("l2_tiling", &Schedule::l2_tiling)},
      {tiling("step_m", &Tiling::step_m), tiling("step_n", &Tiling::step_n), tiling("step_ka", &Tiling::step_ka),
       tiling("step_kb", &Tiling::step_kb), tiling("depth_a1", &Tiling::depth_a1),
       tiling("depth_b1", &Tiling::depth_b1)},
      {tiling("iterate_order", &Tiling::iterate_order), toggle("swizzle", &Schedule::swizzle)},
      {toggle("k_stagger", &Schedule::k_stagger)},
      {toggle("unit_flag", &Schedule::unit_flag), tiling("db_l0a", &Tiling::db_l0a), tiling("db_l0b", &Tiling::db_l0b),
       tiling("db_l0c", &Tiling::db_l0c)},
      {toggle("preload", &Schedule::preload)},
      {toggle("constant_tiling", &Schedule::constant_tiling)}};
  return groups;
}

bool chip_accepts(MatmulSpec spec, const Chip& chip) {
  const SourceMap nowhere;
  std::vector<std::string> ignored;
  Findings findings(nowhere, ignored);
  try {
    resolve_matmul(spec, chip, findings);
  } catch (const InputError&) {
    return false;
  }
  return true;
}

}  // namespace

std::string kernel_label(const MatmulSpec& spec) {
  const Tiling& tiling = spec.tiling;
  const Schedule& schedule = spec.schedule;
  const Mnk block = tiling.single_core.value_or(Mnk{});
  const Mnk base = tiling.base.value_or(Mnk{});
  const bool by_depth = schedule.template_name == "norm";
  std::string label = fmt::format(
      "{} block {}x{}{} base {}x{}x{} {} {}/{}", key_value(schedule.template_name), block.m, block.n,
      block.k < spec.shape.k ? fmt::format("x{}", block.k) : "", base.m, base.n, base.k, by_depth ? "depths" : "steps",
      key_value(by_depth ? tiling.depth_a1 : tiling.step_ka), key_value(by_depth ? tiling.depth_b1 : tiling.step_kb));
  if (tiling.iterate_order == Axis::kN) label += ", order n";
  if (schedule.swizzle) label += fmt::format(", swizzle {}/{}", schedule.swizzle->offset, schedule.swizzle->direction);
  if (schedule.l2_tiling != L2Tiling{}) label += ", l2_tiling " + key_value(schedule.l2_tiling);
  if (schedule.k_stagger) label += ", k_stagger";
  if (schedule.unit_flag == true) label += ", unit_flag";
  if (tiling.db_l0c == 2) label += ", db_l0c";
  if (schedule.preload != Preload::kOff) label += ", preload";
  if (schedule.constant_tiling) label += ", constant_tiling";
  if (schedule.mode != Mode::kCubeOnly) label += ", " + key_value(schedule.mode);
  return label;
}

std::vector<KernelChange> changes_between(const MatmulSpec& from, const MatmulSpec& to, const Chip& chip) {
  std::vector<KernelChange> changes;
  KernelChange change{.spec = from};
  for (const std::vector<KernelKey>& group : kernel_key_groups()) {
    for (const KernelKey& key : group) {
      if (key.value(from) == key.value(to)) continue;
      key.copy(to, change.spec);
      change.description += fmt::format("{}{}: {}", change.description.empty() ? "" : ", ", key.name, key.value(to));
    }
    if (change.description.empty() || !chip_accepts(change.spec, chip)) continue;
    changes.push_back(change);
    change.description.clear();
  }
  return changes;
}

}  // namespace cubesim
