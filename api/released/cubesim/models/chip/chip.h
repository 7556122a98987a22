// A chip: its figures as named parameters, and those that schedules and reports need as typed fields.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cubesim/models/core.h"
#include "cubesim/models/dtype.h"
#include "cubesim/models/units.h"

namespace cubesim::released {

// kAssumed: nothing published gives it and no measurement pins it down. kUser: set by a what-if chip or a chip file.
enum class Origin : std::uint8_t { kDocumented, kDerived, kAssumed, kFitted, kUser };

struct Range {
  double low = 0;
  double high = 0;
};

// What a key of a chip file means. The key ends in its unit.
struct ParameterSpec {
  std::string_view key;
  std::string_view meaning;
  Range valid;  // Inclusive. Any chip inside these ranges, and free of contradictions, runs.
  bool whole = false;
};

// Every key of a chip file, in the order in which they are shown.
std::span<const ParameterSpec> parameter_specs();

struct Parameter {
  std::string key;
  double value = 0;
  Origin origin = Origin::kUser;
  std::string source;
  std::optional<Range> fit_range;  // The physical bounds inside which `calibrate` may move it.
};

// What a template's own code costs the scalar unit. It reaches the machine only as ScalarWork.
struct ScalarCosts {
  Cycles start_up;  // Once per core, before its first block.
  Cycles per_call;  // Per block of work: one IterateAll with its setters.
  Cycles per_tile;  // Per base tile of C.
  Cycles per_copy;  // Per GM-to-L1 copy.
  Cycles per_step;  // Per Mmad.
};

struct MessagingCosts {
  Cycles start_up;  // Setting up the client on an AIV, or the server on an AIC.
  Cycles post;
  Cycles decode;
};

// The profiler's fixed per-core peaks, in GiB/s.
struct ProfilerPeaks {
  double gm_to_l1 = 0;
  double l0c_to_gm = 0;
  double gm_to_ub = 0;
  double ub_to_gm = 0;
};

struct Chip {
  std::string name;
  std::string base;                   // The built-in chip that it is, or that it was derived from.
  std::string architecture;           // "a2" or "950". Chips of one architecture share their fitted parameters.
  std::vector<Parameter> parameters;  // In the order of parameter_specs().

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
  BytesPerCycle l1_to_l0a;
  BytesPerCycle l1_to_l0b;
  BytesPerCycle l0c_to_gm;
  bool has_l0c_to_ub = false;
  EnumArray<DType, double, kDTypeNames.size()> cube_k_per_cycle{};  // 0 for a type that the cube lacks.
  ScalarCosts basic, norm, norm_constant, mdl, mdl_constant, catlass;
  MessagingCosts messaging;
  Cycles copy_start_up;
  Cycles epilogue_per_tile;  // An AIV's scalar work for each piece of C.
  ProfilerPeaks profiler_peaks;

  [[nodiscard]] double value(std::string_view key) const;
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

}  // namespace cubesim::released
