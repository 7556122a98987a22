// Vector calls that move elements about: broadcasts, gathers, transposes and sorts. Where indices say which bytes are
// read or written, only the first block of them is checked.
#pragma once

#include <initializer_list>

#include "cubesim/elementwise.h"
#include "cubesim/reductions.h"

namespace AscendC {

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  BrcbRepeatParams(uint16_t dst_blk_stride, uint16_t dst_rep_stride)
      : dstBlkStride(dst_blk_stride), dstRepStride(dst_rep_stride) {}

  uint16_t dstBlkStride = 1, dstRepStride = 8;
};
using GatherRepeatParams = BrcbRepeatParams;

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(uint8_t src0_block_stride, uint16_t repeat_times, uint16_t src0_repeat_stride,
                   uint8_t src1_repeat_stride)
      : src0BlockStride(src0_block_stride),
        repeatTimes(repeat_times),
        src0RepeatStride(src0_repeat_stride),
        src1RepeatStride(src1_repeat_stride) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0, src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  TransDataTo5HDParams(bool dst_high_half, bool src_high_half, uint8_t repeat_times, uint16_t dst_rep_stride,
                       uint16_t src_rep_stride)
      : dstHighHalf(dst_high_half),
        srcHighHalf(src_high_half),
        repeatTimes(repeat_times),
        dstRepStride(dst_rep_stride),
        srcRepStride(src_rep_stride) {}

  bool dstHighHalf = false, srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;
};

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};
struct TransposeParamsExt {
  TransposeParamsExt() = default;
  TransposeParamsExt(uint16_t n_size, uint16_t c_size, uint16_t h_size, uint16_t w_size, TransposeType transpose_type)
      : nSize(n_size), cSize(c_size), hSize(h_size), wSize(w_size), transposeType(transpose_type) {}

  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool stops_early, uint16_t lists, uint8_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops_early),
        validBit(lists),
        repeatTimes(repeats) {}

  uint16_t elementLengths[4] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats, const BrcbRepeatParams& p,
          CUBESIM_AT) {
  recorder::compute(at, "brcb", dst.type, repeats,
                    recorder::span_of({&dst, p.dstBlkStride, p.dstRepStride}, {repeats, 2048 / dst.bits}),
                    src.span(src.bytes(8 * repeats)));
}

// The scalar unit writes the first block, and vector additions make the rest from it.
template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, AnyScalar /*first*/, uint32_t count, CUBESIM_AT) {
  for (int index = 0; index < 256 / dst.bits; ++index) dst.SetValue(index, 0, at);
  for (int block = 1; block < 8; ++block) recorder::compute(at, "adds", dst.type, 1, dst.span(32), dst.span(32));
  recorder::compute_count(at, "adds", count, dst, &dst);
}
template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, AnyScalar first, recorder::Mask mask, uint8_t repeats,
                    uint16_t block_stride, uint8_t repeat_stride, CUBESIM_AT) {
  CreateVecIndex(dst, first, 1, at);
  const recorder::Strided strided{&dst, block_stride, repeat_stride};
  recorder::compute_repeats(at, "adds", true, mask, repeats, strided, strided);
}

template <typename T>
void ArithProgression(const LocalTensor<T>& dst, AnyScalar first, AnyScalar /*step*/, int32_t count, CUBESIM_AT) {
  CreateVecIndex(dst, first, count, at);
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
            uint32_t /*base*/, uint32_t count, CUBESIM_AT) {
  recorder::compute(at, "gather", dst.type, recorder::repeats_of_count(dst, count).count, dst.span(dst.bytes(count)),
                    src.span(32), offsets.span(offsets.bytes(count)));
}
template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
            uint32_t /*base*/, recorder::Mask mask, uint8_t repeats, uint16_t dst_repeat, CUBESIM_AT) {
  const recorder::Repeats all = recorder::repeats_of(true, mask, repeats, dst.bits);
  recorder::compute(at, "gather", dst.type, all.count, recorder::span_of({&dst, 1, dst_repeat}, all), src.span(32),
                    offsets.span(32));
}
// It moves whole blocks, as Copy does.
template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& /*offsets*/,
             uint8_t repeats, const GatherRepeatParams& p, CUBESIM_AT) {
  recorder::compute(at, "copy", dst.type, repeats,
                    recorder::span_of({&dst, p.dstBlkStride, p.dstRepStride}, {repeats, 2048 / dst.bits}),
                    src.span(32));
}
template <typename T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             uint32_t /*base*/, uint32_t count, CUBESIM_AT) {
  recorder::compute(at, "gather", dst.type, recorder::repeats_of_count(dst, count).count, dst.span(32),
                    src.span(src.bytes(count)), offsets.span(offsets.bytes(count)));
}

// Patterns 1 and 2 keep every second element, 3 to 6 every fourth, and 7 all. How many a tensor of bits keeps is
// not known, and taken to be all.
template <typename T, typename Pattern>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Pattern& pattern, bool counts,
                uint32_t count, const GatherMaskParams& p, uint64_t& kept, CUBESIM_AT) {
  const recorder::Long elements = counts ? count : 2048 / src.bits;
  kept = elements * p.repeatTimes;
  recorder::Long written = 1;
  if constexpr (std::is_base_of_v<recorder::Local, Pattern>) {
    recorder::warn_of_computed_value(at);
  } else {
    written = kept /= pattern <= 2 ? 2 : pattern <= 6 ? 4 : 1;
  }
  recorder::compute(at, "gather_mask", src.type, recorder::repeats_of_count(src, elements).count * p.repeatTimes,
                    dst.span(dst.bytes(written)),
                    recorder::span_of({&src, p.src0BlockStride, p.src0RepeatStride}, {p.repeatTimes, elements}));
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, CUBESIM_AT) {
  recorder::compute_count(at, "transpose", 256, dst, &src);
}
// Between NCHW and NHWC it takes two passes, through the work buffer.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& /*work*/,
               const TransposeParamsExt& p, CUBESIM_AT) {
  if (p.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) return Transpose(dst, src, at);
  const recorder::Long count = recorder::Long{p.nSize} * p.cSize * p.hSize * p.wSize;
  recorder::compute_count(at, "transpose", count, dst, &src);
  recorder::compute_count(at, "transpose", count, dst, &dst);
}

// A repeat takes one block from each of sixteen addresses.
template <typename T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& p, CUBESIM_AT) {
  const auto span = [&](const uint64_t* list, recorder::Long stride) {
    uint32_t lowest = list[0], highest = lowest;
    for (int row = 1; row < 16; ++row) {
      const uint32_t address = list[row];
      lowest = address < lowest ? address : lowest;
      highest = address > highest ? address : highest;
    }
    return LocalTensor<T>(TPosition::VECCALC, lowest, 0)
        .span(highest - lowest + 32 * ((p.repeatTimes - 1) * stride + 1));
  };
  recorder::compute(at, "transpose", recorder::kElementsOf<T>.type, 2 * p.repeatTimes, span(dst, p.dstRepStride),
                    span(src, p.srcRepStride));
}
template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16], const TransDataTo5HDParams& p,
                    CUBESIM_AT) {
  uint64_t targets[16], sources[16];
  for (int row = 0; row < 16; ++row) {
    targets[row] = dst[row].address;
    sources[row] = src[row].address;
  }
  TransDataTo5HD<T>(targets, sources, p, at);
}
template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src, const TransDataTo5HDParams& p,
                    CUBESIM_AT) {
  TransDataTo5HD<T>(reinterpret_cast<const uint64_t*>(dst.GetPhyAddr()),  // NOLINT(performance-no-int-to-ptr)
                    reinterpret_cast<const uint64_t*>(src.GetPhyAddr()),  // NOLINT(performance-no-int-to-ptr)
                    p, at);
}

// A sorted element is 8 B: its score and its index.
template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& /*indices*/,
            int32_t repeats, CUBESIM_AT) {
  recorder::compute(at, "sort", dst.type, repeats, dst.span(256L * repeats), scores.span(scores.bytes(32L * repeats)));
}
template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& p, CUBESIM_AT) {
  recorder::Long bytes = 0;
  for (int list = 0; list < 4; ++list) bytes += 8L * (p.validBit >> list & 1) * p.elementLengths[list] * p.repeatTimes;
  recorder::compute(at, "sort", dst.type, recorder::ceil_div(bytes, 256), dst.span(p.ifExhaustedSuspension ? 8 : bytes),
                    lists.src1.span(8L * p.elementLengths[0]));
}
template <typename T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             int32_t repeats, CUBESIM_AT) {
  for (const wire::Span& part : {scores.span(scores.bytes(32L * repeats)), indices.span(128L * repeats)})
    recorder::compute(at, "gather_mask", scores.type, repeats, part, sorted.span(256L * repeats));
}
template <typename T>
uint32_t GetSortLen(uint32_t count) {
  return count * 8 / sizeof(T);
}
template <typename T>
uint32_t GetSortOffset(uint32_t index) {
  return GetSortLen<T>(index);
}
inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth, CUBESIM_AT) {
  first = second = third = fourth = recorder::computed_value<uint16_t>(at);
}

}  // namespace AscendC
