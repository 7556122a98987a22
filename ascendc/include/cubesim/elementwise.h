// Vector calls that work element by element. Each names the instruction of cubesim's table that it is timed as.
#pragma once

#include "cubesim/vector_forms.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

// Callers give a template's first arguments, so there is a head for each way in which they are laid out. `kSetsMask` is
// the vendor's isSetMask.
#define CUBESIM_ONE_TYPE typename T, bool kSetsMask = true, typename U = T
#define CUBESIM_TWO_TYPES typename T, typename U, bool kSetsMask = true

// What follows the function's name are the parameters between the source and the count or mask.
#define CUBESIM_UNARY(Name, function, Head, ...)                                                                       \
  template <Head>                                                                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ##__VA_ARGS__, int32_t count, CUBESIM_AT) {          \
    recorder::compute_count(at, function, count, dst, &src);                                                           \
  }                                                                                                                    \
  template <Head>                                                                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ##__VA_ARGS__, recorder::Mask mask, uint8_t repeats, \
            const UnaryRepeatParams& p, CUBESIM_AT) {                                                                  \
    recorder::compute_repeats(at, function, kSetsMask, mask, repeats, {&dst, p.dstBlkStride, p.dstRepStride},          \
                              {&src, p.srcBlkStride, p.srcRepStride});                                                 \
  }

#define CUBESIM_BINARY(Name, function, Head)                                                                         \
  template <Head>                                                                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count,        \
            CUBESIM_AT) {                                                                                            \
    recorder::compute_count(at, function, count, dst, &src0, &src1);                                                 \
  }                                                                                                                  \
  template <Head>                                                                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, recorder::Mask mask,  \
            uint8_t repeats, const BinaryRepeatParams& p, CUBESIM_AT) {                                              \
    recorder::compute_repeats(at, function, kSetsMask, mask, repeats, {&dst, p.dstBlkStride, p.dstRepStride},        \
                              {&src0, p.src0BlkStride, p.src0RepStride}, {&src1, p.src1BlkStride, p.src1RepStride}); \
  }

// A number whose value does not matter.
struct AnyScalar {
  template <typename Number, typename = std::enable_if_t<std::is_convertible_v<Number, double>>>
  AnyScalar(Number /*value*/) {}
};

CUBESIM_UNARY(Abs, "abs", CUBESIM_ONE_TYPE)
CUBESIM_UNARY(Exp, "exp", CUBESIM_ONE_TYPE)
CUBESIM_UNARY(Ln, "ln", CUBESIM_ONE_TYPE)
CUBESIM_UNARY(Neg, "muls", CUBESIM_ONE_TYPE)
CUBESIM_UNARY(Not, "not", CUBESIM_ONE_TYPE)
CUBESIM_UNARY(Reciprocal, "reciprocal", CUBESIM_ONE_TYPE)
CUBESIM_UNARY(Relu, "relu", CUBESIM_ONE_TYPE)
CUBESIM_UNARY(Rsqrt, "rsqrt", CUBESIM_ONE_TYPE)
CUBESIM_UNARY(Sqrt, "sqrt", CUBESIM_ONE_TYPE)

CUBESIM_UNARY(Adds, "adds", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(Subs, "adds", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(Muls, "muls", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(Maxs, "maxs", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(Mins, "mins", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(Ands, "not", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(Ors, "not", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(LeakyRelu, "leaky_relu", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(ShiftLeft, "shift_left", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(ShiftRight, "shift_right", CUBESIM_ONE_TYPE, AnyScalar)
CUBESIM_UNARY(Axpy, "axpy", CUBESIM_TWO_TYPES, AnyScalar)
CUBESIM_UNARY(Cast, "cast", CUBESIM_TWO_TYPES, RoundMode)
CUBESIM_UNARY(CastDeq, "cast", CUBESIM_TWO_TYPES)
CUBESIM_UNARY(CastDequant, "cast", CUBESIM_TWO_TYPES)

CUBESIM_BINARY(Add, "add", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(Sub, "sub", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(Mul, "mul", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(Div, "div", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(Max, "max", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(Min, "min", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(And, "and", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(Or, "or", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(AddRelu, "add", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(SubRelu, "sub", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(FusedMulAdd, "mul_add_dst", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(FusedMulAddRelu, "mul_add_dst", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(MulAddRelu, "mul_add_dst", CUBESIM_ONE_TYPE)
CUBESIM_BINARY(MulAddDst, "mul_add_dst", CUBESIM_TWO_TYPES)
CUBESIM_BINARY(MulCast, "mul", CUBESIM_TWO_TYPES)
CUBESIM_BINARY(AddReluCast, "add", CUBESIM_TWO_TYPES)
CUBESIM_BINARY(SubReluCast, "sub", CUBESIM_TWO_TYPES)
CUBESIM_BINARY(ExpSub, "exp_sub", CUBESIM_TWO_TYPES)

#undef CUBESIM_BINARY
#undef CUBESIM_UNARY
#undef CUBESIM_TWO_TYPES
#undef CUBESIM_ONE_TYPE

inline void SetDeqScale(half /*scale*/, CUBESIM_AT) { recorder::control(at); }
inline void SetDeqScale(float /*scale*/, int16_t /*offset*/, bool /*is_signed*/, CUBESIM_AT) { recorder::control(at); }

template <typename T, bool kSetsMask = true, typename Value>
void Duplicate(const LocalTensor<T>& dst, Value value, int32_t count, CUBESIM_AT) {
  recorder::compute_count(at, "duplicate", count, dst);
  const T element = static_cast<T>(value);
  recorder::fill_values(dst.span(dst.bytes(count)), &element, sizeof element);
}
template <typename T, bool kSetsMask = true>
void Duplicate(const LocalTensor<T>& dst, AnyScalar /*value*/, recorder::Mask mask, uint8_t repeats,
               uint16_t block_stride, uint8_t repeat_stride, CUBESIM_AT) {
  recorder::compute_repeats(at, "duplicate", kSetsMask, mask, repeats, {&dst, block_stride, repeat_stride});
}

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  CopyRepeatParams(uint16_t dst_stride, uint16_t src_stride, uint16_t dst_repeat_size, uint16_t src_repeat_size)
      : dstStride(dst_stride), srcStride(src_stride), dstRepeatSize(dst_repeat_size), srcRepeatSize(src_repeat_size) {}

  uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};
template <typename T, bool kSetsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, recorder::Mask mask, uint8_t repeats,
          const CopyRepeatParams& p, CUBESIM_AT) {
  recorder::compute_repeats(at, "copy", kSetsMask, mask, repeats, {&dst, p.dstStride, p.dstRepeatSize},
                            {&src, p.srcStride, p.srcRepeatSize});
}
template <typename T, bool kSetsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, CUBESIM_AT) {
  recorder::compute_count(at, "copy", count, dst, &src);
}

// A comparison gives one bit for each element, and Select takes one.
inline recorder::Local as_bits(recorder::Local local) {
  local.bits = 1;
  return local;
}

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE /*mode*/,
             uint32_t count, CUBESIM_AT) {
  recorder::compute_count(at, "compare", count, as_bits(dst), &src0, &src1);
}
template <typename T, typename U, bool kSetsMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE /*mode*/,
             recorder::Mask mask, uint8_t repeats, const BinaryRepeatParams& p, CUBESIM_AT) {
  const recorder::Local bits = as_bits(dst);
  recorder::compute_repeats(at, "compare", kSetsMask, mask, repeats, {&bits, 0, 0},
                            {&src0, p.src0BlkStride, p.src0RepStride}, {&src1, p.src1BlkStride, p.src1RepStride});
}
// Into the core's own mask register.
template <typename T, bool kSetsMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE /*mode*/, recorder::Mask mask,
             const BinaryRepeatParams& p, CUBESIM_AT) {
  recorder::compute_repeats(at, "compare", kSetsMask, mask, 1, {}, {&src0, p.src0BlkStride}, {&src1, p.src1BlkStride});
}
template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, CUBESIM_AT) {
  recorder::compute(at, "duplicate", dst.type, 1, dst.span(16));
}
template <typename T>
void SetCmpMask(const LocalTensor<T>& /*src*/, CUBESIM_AT) {
  recorder::control(at);
}

#define CUBESIM_COMPARE_SCALAR(Name)                                                                                \
  template <typename T, typename U>                                                                                 \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, AnyScalar, CMPMODE, uint32_t count, CUBESIM_AT) { \
    recorder::compute_count(at, "compare_scalar", count, as_bits(dst), &src);                                       \
  }                                                                                                                 \
  template <typename T, typename U, bool kSetsMask = true>                                                          \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, AnyScalar, CMPMODE, recorder::Mask mask,          \
            uint8_t repeats, const UnaryRepeatParams& p, CUBESIM_AT) {                                              \
    const recorder::Local bits = as_bits(dst);                                                                      \
    recorder::compute_repeats(at, "compare_scalar", kSetsMask, mask, repeats, {&bits, 0, 0},                        \
                              {&src, p.srcBlkStride, p.srcRepStride});                                              \
  }
CUBESIM_COMPARE_SCALAR(Compares)
CUBESIM_COMPARE_SCALAR(CompareScalar)
#undef CUBESIM_COMPARE_SCALAR

// An instruction has two sources, so the bits are one of them only where the other choice is a scalar.
template <typename T, typename U, typename Other>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& choice, const LocalTensor<T>& src0, const Other& src1,
            SELMODE /*mode*/, uint32_t count, CUBESIM_AT) {
  recorder::Local second = as_bits(choice);
  if constexpr (std::is_base_of_v<recorder::Local, Other>) second = src1;
  recorder::compute_count(at, "select", count, dst, &src0, &second);
}
template <typename T, typename U, bool kSetsMask = true, typename Other>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& choice, const LocalTensor<T>& src0, const Other& src1,
            SELMODE /*mode*/, recorder::Mask mask, uint8_t repeats, const BinaryRepeatParams& p, CUBESIM_AT) {
  const recorder::Local bits = as_bits(choice);
  recorder::Strided second{&bits, 0, 0};
  if constexpr (std::is_base_of_v<recorder::Local, Other>) second = {&src1, p.src1BlkStride, p.src1RepStride};
  recorder::compute_repeats(at, "select", kSetsMask, mask, repeats, {&dst, p.dstBlkStride, p.dstRepStride},
                            {&src0, p.src0BlkStride, p.src0RepStride}, second);
}
template <typename T, SELMODE kMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint8_t repeats,
            const BinaryRepeatParams& p, CUBESIM_AT) {
  Select<T, T, false>(dst, src1, src0, src1, kMode, 0, repeats, p, at);
}
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& choice, const LocalTensor<T>& src, uint8_t repeats,
            const BinaryRepeatParams& p, CUBESIM_AT) {
  Select<T, U, false>(dst, choice, src, 0, SELMODE::VSEL_TENSOR_SCALAR_MODE, 0, repeats, p, at);
}

}  // namespace AscendC
