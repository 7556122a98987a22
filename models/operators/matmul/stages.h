// What happens to a quantised product before and after the cube. The forms are those of the vendor's kernels.
#pragma once

#include "models/blocks/tiling/cube_tiling.h"
#include "models/input/source_map.h"
#include "models/operators/matmul/spec.h"

namespace cubesim {

// What the AIVs do so that the cube can multiply the operands.
enum class Unpacking : std::uint8_t {
  kNone,
  kSplitA,          // A becomes a few terms of B's type. B is never widened.
  kWidenFirst,      // All that is narrow goes to a workspace, and then the cubes start.
  kWidenThroughGm,  // Panels of B go through three slots of a workspace.
  kWidenIntoL1
};

// Who applies the factors.
enum class Scaler : std::uint8_t { kNobody, kUnpacking, kCube, kFixpipe, kAivs };

struct Stages {
  Unpacking unpacking = Unpacking::kNone;
  Scaler scaler = Scaler::kNobody;
  DType cube_dtype = DType::kFp16;
  std::int64_t terms = 1;    // The cube's rows for each row of A.
  std::int64_t k_slice = 0;  // The AIVs scale and add the sum over each such part of K.
  bool aivs_add_bias = false;

  [[nodiscard]] bool uses_aivs() const { return unpacking != Unpacking::kNone || scaler == Scaler::kAivs; }
};

inline constexpr std::int64_t kMxBlock = 32;
inline constexpr Bytes kMxScalesInL1 = 64_B;  // Of a row, at one time.
inline constexpr Bytes kFixpipeFactor = 8_B;

Stages stages_of(const MatmulSpec& spec, const Chip& chip);

// The product that the cube is given. Groups are a batch of the largest one.
TilingProblem as_the_cube_sees(TilingProblem problem, const MatmulSpec& spec, const Chip& chip);

void check_quantisation(const MatmulSpec& spec, const Chip& chip, Findings& findings);

// Refuses the toggles that such a kernel cannot have, turns off those without effect, and chooses the base tile if the
// usual one would not do.
void settle_staged_schedule(MatmulSpec& spec, const Chip& chip, Findings& findings);

}  // namespace cubesim
