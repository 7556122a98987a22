// The two ways to say what a vector call covers: a count of elements, or a mask with repeats and strides.
#pragma once

#include "cubesim/tensors.h"

namespace cubesim::recorder {

// A count of a repeat's first elements, or 128 bits.
struct Mask {
  template <typename Count, typename = std::enable_if_t<std::is_convertible_v<Count, Long>>>
  Mask(Count count) : elements(static_cast<Long>(count)) {}
  Mask(const uint64_t* bits) : Mask(bits[1], bits[0]) {}
  Mask(uint64_t high, uint64_t low)
      : elements(core.mask_counts ? static_cast<Long>(low)
                 : high != 0      ? 128 - __builtin_clzll(high)
                 : low != 0       ? 64 - __builtin_clzll(low)
                                  : 0) {}

  Long elements;
};

// An operand of the repeat form. Strides are in blocks of 32 B.
struct Strided {
  const Local* local = nullptr;
  Long block_stride = 1, repeat_stride = 8;
};

// How many repeats a call has, and how many elements the last one.
struct Repeats {
  Long count = 0, last = 0;
};

Repeats repeats_of(bool sets_mask, Mask mask, Long repeats, int bits);
wire::Span span_of(const Strided& operand, Repeats repeats);
void compute_repeats(const Site& at, const char* function, bool sets_mask, Mask mask, Long repeats,
                     const Strided& target, const Strided& source = {}, const Strided& second_source = {});
void compute_count(const Site& at, const char* function, Long count, const Local& target, const Local* source = nullptr,
                   const Local* second_source = nullptr);

}  // namespace cubesim::recorder

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat, bool halves = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(halves) {}

  uint32_t blockNumber = 8;
  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src0_repeat,
                     uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint32_t blockNumber = 8;
  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1, dstRepStride = 8, src0RepStride = 8,
          src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
};

template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, CUBESIM_AT) {
  recorder::core.mask = kMode == MaskMode::COUNTER ? low : recorder::Mask(high, low).elements;
  recorder::control(at);
}
template <typename T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int32_t elements, CUBESIM_AT) {
  SetVectorMask<T, MaskMode::COUNTER>(0, elements, at);
}
inline void ResetMask(CUBESIM_AT) { SetVectorMask<half>(recorder::Core().mask, at); }
struct AscendCUtils {
  template <typename T>
  static void SetMask(int32_t elements, CUBESIM_AT) {
    SetVectorMask<T>(elements, at);
  }
  template <typename T>
  static void SetMask(uint64_t high, uint64_t low, CUBESIM_AT) {
    SetVectorMask<T>(high, low, at);
  }
  static void SetOverflow(uint64_t /*mode*/, CUBESIM_AT) { recorder::control(at); }
};
inline void SetMaskCount(CUBESIM_AT) {
  recorder::core.mask_counts = true;
  recorder::control(at);
}
inline void SetMaskNorm(CUBESIM_AT) {
  recorder::core.mask_counts = false;
  recorder::control(at);
}

}  // namespace AscendC
