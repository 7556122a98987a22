// A Matmul as a scenario states it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

enum class Scale : std::uint8_t { kNone, kTensor, kChannel, kChannelToken, kBlock };

struct Quantisation {
  Scale scale = Scale::kNone;
  std::int64_t block_k = 128;  // Elements of B that share a factor.
  std::int64_t block_n = 128;
  bool zero_point = false;
};

// The `matmul` or `grouped_matmul`, `tiling` and `schedule` sections.
struct MatmulSpec {
  Mnk shape;
  std::int64_t batch = 1;
  Operand a, b, c;
  std::optional<DType> bias;
  Tiling tiling;
  Schedule schedule;
  Quantisation quantisation;
  std::vector<std::int64_t> groups;  // If there are any: the rows of each, which add up to M. Each has its own B.

  [[nodiscard]] std::string section() const { return groups.empty() ? "matmul" : "grouped_matmul"; }
  [[nodiscard]] std::string key(std::string_view name) const { return section().append(".").append(name); }
  [[nodiscard]] std::int64_t matrices_of_b() const { return groups.empty() ? batch : std::ssize(groups); }
  [[nodiscard]] bool is_weight_only() const { return width_of(b.dtype) < width_of(a.dtype); }
  // It needs more than a cube that multiplies matrices as they are stored.
  [[nodiscard]] bool is_staged() const {
    return !groups.empty() || quantisation.scale != Scale::kNone || is_packed(a.dtype) || is_weight_only();
  }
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
inline const Names kScaleNames{"none", "tensor", "channel", "channel_token", "block"};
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
