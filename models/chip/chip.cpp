#include "models/chip/chip.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace cubesim {
namespace {

std::size_t parameter_index(const Chip& chip, std::string_view key) {
  const auto found = std::ranges::find(chip.parameters, key, &Parameter::key);
  if (found == chip.parameters.end()) throw std::out_of_range("no chip parameter " + std::string(key));
  return static_cast<std::size_t>(found - chip.parameters.begin());
}

Bytes size_parameter(const Chip& chip, std::string_view key, Bytes unit) {
  return {std::llround(chip.value(key) * static_cast<double>(unit.count))};
}

ScalarCosts scalar_costs_of(const Chip& chip, const std::string& prefix) {
  const auto cost = [&](const char* part) { return Cycles{chip.value(prefix + "_" + part + "_cycles")}; };
  return {cost("start_up"), cost("call"), cost("tile"), cost("copy"), cost("step")};
}

void derive_sizes(Chip& chip) {
  chip.aics = static_cast<int>(chip.value("aics"));
  chip.aivs = static_cast<int>(chip.value("aivs"));
  const PerBuffer<std::string_view> keys{{"l1_kib", "l0a_kib", "l0b_kib", "l0c_kib", "bias_table_kib", "ub_kib"}};
  for (const Buffer buffer : kBuffers) chip.buffer_size[buffer] = size_parameter(chip, keys[buffer], 1_KiB);
  chip.l2_size = size_parameter(chip, "l2_mib", 1_MiB);
  chip.hbm_size = size_parameter(chip, "hbm_gib", 1024_MiB);
}

void derive_rates(Chip& chip) {
  chip.clock = {chip.value("clock_ghz")};
  chip.hbm_peak = {chip.value("hbm_peak_tbps") * 1e3 / chip.clock.count};
  chip.hbm_sustained = chip.hbm_peak * chip.value("hbm_efficiency");
  chip.l2_peak = {chip.value("l2_bytes_per_cycle_per_aic") * chip.aics};
  chip.gm_to_l1_peak = {chip.value("gm_to_l1_bytes_per_cycle")};
  chip.l1_to_l0a = {chip.value("l1_to_l0a_bytes_per_cycle")};
  chip.l1_to_l0b = {chip.value("l1_to_l0b_bytes_per_cycle")};
  chip.l0c_to_gm = {chip.value("l0c_to_gm_bytes_per_cycle")};
  chip.has_l0c_to_ub = chip.value("l0c_to_ub_bytes_per_cycle") > 0;
  auto& cube = chip.cube_k_per_cycle;
  cube[DType::kFp16] = cube[DType::kBf16] = chip.value("cube_fp16_k_per_cycle");
  cube[DType::kFp32] = chip.value("cube_fp32_k_per_cycle");
  cube[DType::kHf32] = chip.value("cube_hf32_k_per_cycle");
  cube[DType::kInt8] = chip.value("cube_int8_k_per_cycle");
  cube[DType::kFp8] = cube[DType::kHif8] = chip.value("cube_fp8_k_per_cycle");
  chip.profiler_peaks = {chip.value("profiler_gm_to_l1_gibps"), chip.value("profiler_l0c_to_gm_gibps"),
                         chip.value("profiler_gm_to_ub_gibps"), chip.value("profiler_ub_to_gm_gibps")};
}

void derive_scalar_costs(Chip& chip) {
  chip.basic = scalar_costs_of(chip, "basic");
  chip.norm = scalar_costs_of(chip, "norm");
  chip.norm_constant = scalar_costs_of(chip, "norm_constant");
  chip.mdl = scalar_costs_of(chip, "mdl");
  chip.mdl_constant = scalar_costs_of(chip, "mdl_constant");
  chip.catlass = scalar_costs_of(chip, "catlass");
  chip.messaging = {
      {chip.value("kfc_start_up_cycles")}, {chip.value("kfc_post_cycles")}, {chip.value("kfc_decode_cycles")}};
  chip.copy_start_up = {chip.value("copy_start_up_cycles")};
  chip.epilogue_per_tile = {chip.value("epilogue_tile_cycles")};
}

}  // namespace

double Chip::value(std::string_view key) const { return parameters[parameter_index(*this, key)].value; }

Chip Chip::with(std::string_view key, double new_value) const {
  Chip changed = *this;
  changed.parameters[parameter_index(changed, key)].value = new_value;
  derive_fields(changed);
  return changed;
}

void derive_fields(Chip& chip) {
  derive_sizes(chip);
  derive_rates(chip);
  derive_scalar_costs(chip);
}

std::optional<Contradiction> find_contradiction(const Chip& chip) {
  if (chip.aivs != chip.aics && chip.aivs != 2 * chip.aics) {
    return Contradiction{"aivs",
                         std::to_string(chip.aivs) + " AIVs do not pair with " + std::to_string(chip.aics) + " AICs",
                         "Set aivs to " + std::to_string(chip.aics) + " or " + std::to_string(2 * chip.aics)};
  }
  if (chip.l2_size > chip.hbm_size)
    return Contradiction{"l2_mib", "L2 is larger than HBM", "Lower it or raise hbm_gib"};
  return std::nullopt;
}

}  // namespace cubesim
