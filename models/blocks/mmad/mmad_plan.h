// All that the loops of a cube core are generated from.
#pragma once

#include <cstdint>
#include <optional>

#include "models/blocks/tile_walk.h"

namespace cubesim {

// What a loop's own code costs the scalar unit. It reaches the machine only as ScalarWork.
struct ScalarCosts {
  Cycles start_up;  // Once per core, before its first block.
  Cycles per_call;  // Per block of work: one IterateAll with its setters.
  Cycles per_tile;  // Per base tile of C.
  Cycles per_copy;  // Per GM-to-L1 copy.
  Cycles per_step;  // Per Mmad.
};

inline std::optional<Axis> preloaded_axis(Preload preload) {
  if (preload != Preload::kM && preload != Preload::kN) return std::nullopt;
  return preload == Preload::kM ? Axis::kM : Axis::kN;
}

struct MmadPlan {
  TilingProblem problem;
  CubeTiling tiling;  // Clipped.
  ScalarCosts costs;
  PerAxis<MatrixLayout> inputs{};
  MatrixLayout bias;

  bool has_bias_per_batch = false;
  std::int64_t k_slice = 0;  // If it is set, Norm and MDL store a tile's sum over each such part of K by itself.
  bool staggers_k = false;
  bool uses_unit_flag = false;
  Preload preload = Preload::kOff;
  std::optional<Axis> resident_input;  // MDL copies all of it once, and keeps it for every block.
  bool may_keep_a_in_l0 = false;       // Where a block has one tile of it.

  bool has_tile_loads = false;  // These two are the chip's.
  std::int64_t longest_stride = 0;

  [[nodiscard]] bool copies_row_by_row(Axis axis) const {
    return !inputs[axis].is_nz() && inputs[axis].pitch() > longest_stride;
  }
};

}  // namespace cubesim
