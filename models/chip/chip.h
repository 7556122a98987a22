// A chip's hardware: its figures as named parameters, and those that programs and reports need as typed fields.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/core.h"
#include "models/base/dtype.h"
#include "models/base/units.h"
#include "models/chip/instruction_table.h"
#include "models/chip/parameter.h"

namespace cubesim {

// The hardware's keys, in the order in which they are shown.
std::span<const ParameterSpec> parameter_specs();

// A key that stored chip files may still have. It is read with a warning, and has no effect.
struct RetiredParameter {
  std::string_view key;
  std::string_view successor;  // What took its place.
};
std::span<const RetiredParameter> retired_parameters();

// The profiler's fixed per-core peaks, in GiB/s.
struct ProfilerPeaks {
  double gm_to_l1 = 0;
  double l0c_to_gm = 0;
  double gm_to_ub = 0;
  double ub_to_gm = 0;
};

struct Chip {
  std::string name;
  std::string base;          // The built-in chip that it is, or that it was derived from.
  std::string architecture;  // "a2" or "950". Chips of one architecture share their fitted parameters.
  Parameters parameters;     // In the order of parameter_specs().

  // The rest follows from `parameters`, by derive_fields().
  Gigahertz clock;
  int aics = 0;
  int aivs = 0;
  PerBuffer<Bytes> buffer_size{};
  Bytes l2_size;
  Bytes hbm_size;
  BytesPerCycle hbm_peak;       // The data sheet's.
  BytesPerCycle hbm_sustained;  // What the machine's HBM delivers at best.
  BytesPerCycle l2_peak;        // Reads, all cores together.
  BytesPerCycle gm_to_l1_peak;  // One core.

  BytesPerCycle l0c_to_gm;
  PerBuffer<PerBuffer<BytesPerCycle>> move_rate{};  // From one buffer to another; 0 where there is no path.
  EnumArray<VectorFunction, Cycles, kVectorInstructions.size()> vector_price{}, narrow_vector_price{};
  EnumArray<DType, double, kDTypeNames.size()> cube_k_per_cycle{};  // 0 for a type that the cube lacks.
  std::int64_t nd_to_nz_longest_stride = 0;                         // In elements.
  bool has_tile_loads = false;
  bool has_message_buffer = false;
  bool has_vector_registers = false;
  ProfilerPeaks profiler_peaks;

  [[nodiscard]] bool can_move(Buffer from, Buffer to) const { return move_rate[from][to].count > 0; }
  [[nodiscard]] double value(std::string_view key) const { return parameter_in(parameters, key).value; }
  // A copy with one parameter changed and the fields derived again.
  [[nodiscard]] Chip with(std::string_view key, double new_value) const;
};

// Fills in the typed fields from `parameters`, which must be complete and inside their valid ranges.
void derive_fields(Chip& chip);

struct Contradiction {
  std::string key;
  std::string problem;
  std::string remedy;
};

// The first pair of figures that cannot both hold, if any.
std::optional<Contradiction> find_contradiction(const Chip& chip);

// The cube's time for one Mmad, without its start-up.
inline Cycles mmad_cycles(const Chip& chip, DType dtype, std::int64_t m, std::int64_t n, std::int64_t k) {
  const std::int64_t steps = ceil_div(m, kFractalRows) * ceil_div(n, kFractalRows) * round_up(k, c0_of(dtype));
  return {static_cast<double>(steps) / chip.cube_k_per_cycle[dtype]};
}

}  // namespace cubesim
