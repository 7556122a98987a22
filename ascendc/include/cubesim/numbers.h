// The chip's narrow types of number.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cubesim/recorder.h"

namespace cubesim::recorder {

// It has the chip's bits, since programs read them from files, and does its arithmetic as float.
template <typename Bits, int kExponentBits, int kFractionBits, Type kKind>
class SmallFloat {
 public:
  static constexpr Type kType = kKind;
  static constexpr int kBits = 1 + kExponentBits + kFractionBits;

  SmallFloat() = default;
  template <typename Number, typename = std::enable_if_t<std::is_convertible_v<Number, float>>>
  constexpr SmallFloat(Number number) : bits_(encode(static_cast<float>(number))) {}

  constexpr operator float() const {
    if (bits_ == 0) return 0;
    const int exponent = bits_ >> kFractionBits & kTopExponent;
    const int fraction = bits_ & (kOne - 1);
    if (exponent == kTopExponent && fraction != 0) return __builtin_nanf("");
    const float size = exponent == kTopExponent ? __builtin_inff()
                       : exponent == 0          ? fraction * power_of_two(1 - kBias - kFractionBits)
                                                : (kOne + fraction) * power_of_two(exponent - kBias - kFractionBits);
    return (bits_ & kSign) != 0 ? -size : size;
  }

  constexpr SmallFloat& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
  constexpr SmallFloat& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
  constexpr SmallFloat& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
  constexpr SmallFloat& operator/=(float other) { return *this = static_cast<float>(*this) / other; }
  constexpr SmallFloat operator-() const { return -static_cast<float>(*this); }

 private:
  static constexpr int kOne = 1 << kFractionBits;
  static constexpr int kTopExponent = (1 << kExponentBits) - 1;
  static constexpr int kBias = kTopExponent / 2;
  static constexpr int kSign = 1 << (kBits - 1);

  static constexpr double power_of_two(int exponent) {
    double power = 1;
    for (; exponent > 0; --exponent) power *= 2;
    for (; exponent < 0; ++exponent) power /= 2;
    return power;
  }

  // To the nearest, and to even in a tie.
  static constexpr Bits encode(double number) {
    if (number == 0) return 0;
    if (__builtin_isnan(number)) return kSign - 1;
    const int sign = number < 0 ? kSign : 0;
    double size = number < 0 ? -number : number;
    int exponent = kBias;
    for (; size >= 2 && exponent < kTopExponent; ++exponent) size /= 2;
    for (; size < 1 && exponent > 1; --exponent) size *= 2;
    if (exponent == kTopExponent) return sign | kTopExponent << kFractionBits;
    int steps = static_cast<int>(size * kOne);
    const double rest = size * kOne - steps;
    if (rest > 0.5 || (rest == 0.5 && steps % 2 == 1)) ++steps;
    return sign | ((exponent - 1) * kOne + steps);
  }

  Bits bits_;
};

struct Int4 {
  static constexpr Type kType = Type::kInt4;
  static constexpr int kBits = 4;
  constexpr Int4(int number = 0) : value(static_cast<std::int8_t>(number)) {}
  constexpr operator int() const { return value; }
  std::int8_t value;
};

// Other types are timed like the usual one of their width.
template <typename T, typename = void>
inline constexpr Elements kElementsOf{std::is_floating_point_v<T> ? Type::kFp32
                                      : sizeof(T) == 1            ? Type::kInt8
                                      : sizeof(T) == 2            ? Type::kFp16
                                                                  : Type::kInt32,
                                      8 * sizeof(T)};
template <typename T>
inline constexpr Elements kElementsOf<T, std::void_t<decltype(T::kBits)>>{T::kType, T::kBits};

}  // namespace cubesim::recorder

using half = cubesim::recorder::SmallFloat<std::uint16_t, 5, 10, cubesim::wire::Type::kFp16>;
using bfloat16_t = cubesim::recorder::SmallFloat<std::uint16_t, 8, 7, cubesim::wire::Type::kBf16>;
using fp8_e4m3fn_t = cubesim::recorder::SmallFloat<std::uint8_t, 4, 3, cubesim::wire::Type::kFp8>;
using fp8_e5m2_t = cubesim::recorder::SmallFloat<std::uint8_t, 5, 2, cubesim::wire::Type::kFp8>;
using hifloat8_t = cubesim::recorder::SmallFloat<std::uint8_t, 4, 3, cubesim::wire::Type::kHif8>;
using fp8_e8m0_t =
    cubesim::recorder::SmallFloat<std::uint8_t, 7, 0, cubesim::wire::Type::kFp8>;  // Only its size matters.
using int4b_t = cubesim::recorder::Int4;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float16_t = half;
using float32_t = float;

namespace AscendC {
using ::fp8_e8m0_t;
using ::int4b_t;
}  // namespace AscendC
