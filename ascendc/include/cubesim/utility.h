// Constants, scalar arithmetic and traits that kernels use. None of it records anything.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include "cubesim/elementwise.h"

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = 32, ONE_BLOCK_SIZE = 32;
constexpr int32_t BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256, BYTE_PER_FRACTAL = 512, DEFAULT_C0_SIZE = 32;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256, DEFAULT_BLOCK_SIZE = 256, MAX_REPEAT_TIMES = 255, ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, NCHW_CONV_ADDR_LIST_SIZE = 16;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t PAD_SIZE = 4, MRG_SORT_ELEMENT_LEN = 4, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4;
constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024, TOTAL_L0B_SIZE = 64 * 1024, TOTAL_L1_SIZE = 512 * 1024;
constexpr uint32_t TOTAL_L0C_SIZE = (__NPU_ARCH__ == 2201 ? 128 : 256) * 1024;
constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 2201 ? 192 : 248) * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = (__NPU_ARCH__ == 2201 ? 184 : 248) * 1024;

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
constexpr uint32_t GetVecLen() { return ONE_REPEAT_BYTE_SIZE; }

template <typename T, typename U, typename = std::enable_if_t<std::is_integral_v<T>>>
constexpr T Ceil(T a, U b) {
  return b == 0 ? 0 : (a + b - 1) / b;
}
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return Ceil(a, b); }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return Ceil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return Ceil(a, b) * b; }
constexpr int64_t CeilAlign(recorder::LastResort<int64_t> a, recorder::LastResort<int64_t> b) {
  return Ceil(a.value, b.value) * b.value;
}
constexpr int64_t ConstCeil(recorder::LastResort<int64_t> a, recorder::LastResort<int64_t> b) {
  return Ceil(a.value, b.value);
}

template <typename T>
constexpr float ToFloat(T number) {
  return number;
}
constexpr bfloat16_t ToBfloat16(float number) { return number; }
template <typename From, typename To, RoundMode kMode>
To ScalarCast(From number) {
  const float value = number;
  if constexpr (!std::is_integral_v<To>) return value;
  return static_cast<To>(kMode == RoundMode::CAST_FLOOR   ? __builtin_floorf(value)
                         : kMode == RoundMode::CAST_CEIL  ? __builtin_ceilf(value)
                         : kMode == RoundMode::CAST_ROUND ? __builtin_roundf(value)
                                                          : __builtin_rintf(value));
}
template <typename From, typename To, RoundMode kMode>
To Cast(From number) {
  return ScalarCast<From, To, kMode>(number);
}
template <int kBit>
int64_t GetBitCount(uint64_t bits) {
  return __builtin_popcountll(kBit == 0 ? ~bits : bits);
}
template <int kBit>
int64_t ScalarGetCountOfValue(uint64_t bits) {
  return GetBitCount<kBit>(bits);
}
template <int kBit>
int64_t GetSFFValue(uint64_t bits) {
  return __builtin_ffsll(kBit == 0 ? ~bits : bits) - 1;
}
template <int kBit>
int64_t ScalarGetSFFValue(uint64_t bits) {
  return GetSFFValue<kBit>(bits);
}
inline int64_t CountLeadingZero(uint64_t bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
inline int64_t ScalarCountLeadingZero(uint64_t bits) { return CountLeadingZero(bits); }

template <typename T>
struct SizeOfBits : std::integral_constant<uint32_t, recorder::kElementsOf<T>.bits> {};
template <typename T, typename U>
using IsSameType = std::is_same<T, U>;
template <bool kCondition, typename T, typename U>
using Conditional = std::conditional<kCondition, T, U>;
template <typename T, typename... Supported>
constexpr bool SupportType() {
  return (std::is_same_v<T, Supported> || ...);
}

// The vendor's subset of the standard library.
namespace Std {
using namespace ::std;
template <size_t kValue>
using Int = integral_constant<size_t, kValue>;
template <typename T, typename U>
constexpr auto min(T a, U b) -> common_type_t<T, U> {
  return b < a ? b : a;
}
template <typename T, typename U>
constexpr auto max(T a, U b) -> common_type_t<T, U> {
  return a < b ? b : a;
}
}  // namespace Std

template <typename... Axes>
using Shape = std::tuple<Axes...>;
template <typename... Axes>
using Stride = std::tuple<Axes...>;
template <typename... Axes>
using Coord = std::tuple<Axes...>;
template <typename... Axes>
constexpr Shape<Axes...> MakeShape(const Axes&... axes) {
  return {axes...};
}
template <typename... Axes>
constexpr Stride<Axes...> MakeStride(const Axes&... axes) {
  return {axes...};
}
template <typename... Axes>
constexpr Coord<Axes...> MakeCoord(const Axes&... axes) {
  return {axes...};
}

template <typename Sizes, typename Strides>
struct Layout {
  Sizes sizes;
  Strides strides;

  constexpr const Sizes& GetShape() const { return sizes; }
  constexpr const Strides& GetStride() const { return strides; }
  template <typename... Axes>
  constexpr int64_t operator()(const Coord<Axes...>& place) const {
    return offset_of(place, std::index_sequence_for<Axes...>());
  }
  template <typename Place, size_t... kAxis>
  constexpr int64_t offset_of(const Place& place, std::index_sequence<kAxis...> /*axes*/) const {
    return (... + (static_cast<int64_t>(std::get<kAxis>(place)) * std::get<kAxis>(strides)));
  }
};
template <typename Sizes, typename Strides>
constexpr Layout<Sizes, Strides> MakeLayout(const Sizes& sizes, const Strides& strides) {
  return {sizes, strides};
}

}  // namespace AscendC
