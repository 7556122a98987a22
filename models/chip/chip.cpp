#include "models/chip/chip.h"

#include <algorithm>
#include <cmath>

namespace cubesim {
namespace {

Bytes size_parameter(const Chip& chip, std::string_view key, Bytes unit) {
  return {std::llround(chip.value(key) * static_cast<double>(unit.count))};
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
  chip.hbm_sustained = chip.hbm_peak * std::min(1.0, chip.value("hbm_efficiency") * chip.value("hbm_rating_ratio"));
  chip.l2_peak = {chip.value("l2_bytes_per_cycle_per_aic") * chip.aics};
  chip.gm_to_l1_peak = {chip.value("gm_to_l1_bytes_per_cycle")};

  chip.l0c_to_gm = {chip.value("l0c_to_gm_bytes_per_cycle")};

  auto& cube = chip.cube_k_per_cycle;
  cube[DType::kFp16] = cube[DType::kBf16] = chip.value("cube_fp16_k_per_cycle");
  cube[DType::kFp32] = chip.value("cube_fp32_k_per_cycle");
  cube[DType::kHf32] = chip.value("cube_hf32_k_per_cycle");
  cube[DType::kInt4] = chip.value("cube_int4_k_per_cycle");
  cube[DType::kFp4] = chip.value("cube_fp4_k_per_cycle");
  cube[DType::kInt8] = chip.value("cube_int8_k_per_cycle");
  cube[DType::kFp8] = cube[DType::kHif8] = chip.value("cube_fp8_k_per_cycle");
  chip.profiler_peaks = {chip.value("profiler_gm_to_l1_gibps"), chip.value("profiler_l0c_to_gm_gibps"),
                         chip.value("profiler_gm_to_ub_gibps"), chip.value("profiler_ub_to_gm_gibps")};
}

void derive_abilities(Chip& chip) {
  for (const OnChipMove& move : kOnChipMoves) chip.move_rate[move.from][move.to] = {chip.value(move.rate_key)};
  std::ranges::transform(kVectorInstructions, chip.vector_price.begin(),
                         [&](const VectorInstruction& row) { return Cycles{chip.value(row.price_key)}; });
  std::ranges::transform(kVectorInstructions, chip.narrow_vector_price.begin(), [&](const VectorInstruction& row) {
    return Cycles{chip.value(row.narrow_price_key.empty() ? row.price_key : row.narrow_price_key)};
  });
  chip.nd_to_nz_longest_stride = std::llround(chip.value("nd_to_nz_longest_stride_elements"));
  chip.has_tile_loads = chip.value("has_tile_loads") != 0;
  chip.has_message_buffer = chip.value("has_message_buffer") != 0;
  chip.has_vector_registers = chip.value("has_vector_registers") != 0;
}

}  // namespace

Chip Chip::with(std::string_view key, double new_value) const {
  Chip changed = *this;
  parameter_in(changed.parameters, key).set(new_value);
  derive_fields(changed);
  return changed;
}

void derive_fields(Chip& chip) {
  derive_sizes(chip);
  derive_rates(chip);
  derive_abilities(chip);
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
