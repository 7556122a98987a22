// A Matmul as a scenario states it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/blocks/product.h"
#include "models/input/spelling.h"

namespace cubesim {

enum class Mode : std::uint8_t { kCubeOnly, kKfc, kDualMaster };

enum class IbShare : std::uint8_t { kNone, kA, kB, kAb };

enum class Iterate : std::uint8_t { kAll, kTile };

struct Schedule {
  std::optional<std::string> template_name;  // The name of one of templates().
  Mode mode = Mode::kCubeOnly;
  std::int64_t aiv_per_aic = 2;
  IbShare ibshare = IbShare::kNone;
  Iterate iterate = Iterate::kAll;
  bool async = false;
  bool k_stagger = false;
  L2Tiling l2_tiling;
  std::optional<Swizzle> swizzle;
  std::optional<bool> unit_flag;
  bool constant_tiling = false;
  Preload preload = Preload::kOff;
  Epilogue epilogue = Epilogue::kNone;

  bool operator==(const Schedule&) const = default;
};

// The `matmul`, `tiling` and `schedule` sections.
struct MatmulSpec {
  Mnk shape;
  std::int64_t batch = 1;
  Operand a, b, c;
  std::optional<DType> bias;
  Tiling tiling;
  Schedule schedule;
};

// Each list is in the order of its enumeration.
inline const Names kAxisNames{"m", "n"};
inline const Names kModeNames{"cube_only", "kfc", "dual_master"};
inline const Names kIbShareNames{"none", "a", "b", "ab"};
inline const Names kPreloadNames{"false", "m", "n", "true"};
inline const Names kEpilogueNames{"none", "gelu", "leaky_relu", "add"};

}  // namespace cubesim
