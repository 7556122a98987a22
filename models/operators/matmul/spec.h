// A Matmul as a scenario states it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "models/blocks/product.h"
#include "models/input/spelling.h"

namespace cubesim {

enum class Mode : std::uint8_t { kCubeOnly, kKfc, kDualMaster };

enum class IbShare : std::uint8_t { kNone, kA, kB, kAb };

enum class Iterate : std::uint8_t { kAll, kTile };

enum class LibraryKernel : std::uint8_t {
  kBase,
  kAInL1,
  kBInL1,
  kUnalignedOutput,
  kAInStrips,
  kSingleCoreSplitK,
  kDeterministicSplitK,
  kSlidingWindow,
  kStreamK
};

inline constexpr std::string_view kLibraryTemplate = "library";

struct Schedule {
  std::optional<std::string> template_name;  // One of template_names().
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
  bool split_tail = false;
  bool message_buffer = false;
  std::optional<LibraryKernel> library_kernel;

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

inline bool runs_library(const MatmulSpec& spec) { return spec.schedule.template_name == kLibraryTemplate; }

// With what the library chose left open again, for a kernel of one's own.
inline MatmulSpec without_library(MatmulSpec spec) {
  if (!runs_library(spec)) return spec;
  spec.tiling = {.cores = spec.schedule.library_kernel ? std::nullopt : spec.tiling.cores};
  spec.schedule = {};
  return spec;
}

// Each list is in the order of its enumeration.
inline const Names kAxisNames{"m", "n"};
inline const Names kModeNames{"cube_only", "kfc", "dual_master"};
inline const Names kIbShareNames{"none", "a", "b", "ab"};
inline const Names kPreloadNames{"false", "m", "n", "true"};
inline const Names kEpilogueNames{"none", "gelu", "leaky_relu", "add"};
inline const Names kLibraryKernelNames{"base",
                                       "a_in_l1",
                                       "b_in_l1",
                                       "unaligned_output",
                                       "a_in_strips",
                                       "single_core_split_k",
                                       "deterministic_split_k",
                                       "sliding_window",
                                       "stream_k"};

}  // namespace cubesim
