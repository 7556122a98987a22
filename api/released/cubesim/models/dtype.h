// Element types.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "cubesim/models/units.h"
#include "cubesim/released.h"

namespace cubesim::released {

// kHf32 is fp32 data that the cube multiplies at reduced precision. kInt32 is for results and biases only.
enum class DType : std::uint8_t { kFp16, kBf16, kFp32, kHf32, kInt8, kFp8, kHif8, kInt32 };

inline constexpr std::array<std::string_view, 8> kDTypeNames{"fp16", "bf16", "fp32", "hf32",
                                                             "int8", "fp8",  "hif8", "int32"};

constexpr std::string_view name_of(DType dtype) { return kDTypeNames[static_cast<std::size_t>(dtype)]; }

constexpr Bytes size_of(DType dtype) {
  constexpr std::array<Bytes, kDTypeNames.size()> kSizes{2_B, 2_B, 4_B, 4_B, 1_B, 1_B, 1_B, 4_B};
  return kSizes[static_cast<std::size_t>(dtype)];
}

// C0: the elements in 32 B, which is the width of a fractal.
constexpr std::int64_t c0_of(DType dtype) { return 32 / size_of(dtype).count; }

inline constexpr std::int64_t kFractalRows = 16;
inline constexpr Bytes kFractalBytes = 512_B;
inline constexpr Bytes kAccumulatorBytes = 4_B;  // One element of L0C or of the bias table.

}  // namespace cubesim::released
