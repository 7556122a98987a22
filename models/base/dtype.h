// Element types.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "models/base/units.h"

namespace cubesim {

// kHf32 is fp32 data that the cube multiplies at reduced precision. kInt32 is for results and biases only, and
// the last two, which are packed in pairs, for the operands of a product.
enum class DType : std::uint8_t { kFp16, kBf16, kFp32, kHf32, kInt8, kFp8, kHif8, kInt32, kInt4, kFp4 };

inline constexpr std::array<std::string_view, 10> kDTypeNames{"fp16", "bf16", "fp32",  "hf32", "int8",
                                                              "fp8",  "hif8", "int32", "int4", "fp4"};
inline constexpr std::size_t kWholeByteTypes = 8;

constexpr std::string_view name_of(DType dtype) { return kDTypeNames[static_cast<std::size_t>(dtype)]; }

constexpr bool is_packed(DType dtype) { return dtype >= DType::kInt4; }
constexpr bool is_integer(DType dtype) {
  return dtype == DType::kInt4 || dtype == DType::kInt8 || dtype == DType::kInt32;
}

// Of a pair, where the type is packed.
constexpr Bytes size_of(DType dtype) {
  constexpr std::array<Bytes, kDTypeNames.size()> kSizes{2_B, 2_B, 4_B, 4_B, 1_B, 1_B, 1_B, 4_B, 1_B, 1_B};
  return kSizes[static_cast<std::size_t>(dtype)];
}

// The size of one element, which may be half a byte.
struct Width {
  std::int64_t bits = 0;

  constexpr auto operator<=>(const Width&) const = default;
  constexpr Bytes operator*(std::int64_t count) const { return {(bits * count + 7) >> 3}; }
  [[nodiscard]] constexpr std::int64_t count_in(Bytes size) const { return size.count * 8 / bits; }
};

constexpr Width width_of(DType dtype) { return {is_packed(dtype) ? 4 : 8 * size_of(dtype).count}; }

// C0: the elements in 32 B, which is the width of a fractal.
constexpr std::int64_t c0_of(DType dtype) { return width_of(dtype).count_in(32_B); }

inline constexpr std::int64_t kFractalRows = 16;
inline constexpr Bytes kFractalBytes = 512_B;
inline constexpr Bytes kAccumulatorBytes = 4_B;  // One element of L0C or of the bias table.

}  // namespace cubesim
