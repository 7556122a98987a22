// DataCopy and DataCopyPad.
#pragma once

#include "cubesim/tensors.h"

namespace cubesim::recorder {
// Some fields are wider on the 950. On A2 they wrap round, as they do on the chip.
template <typename Narrow, typename Wide>
using ByArchitecture = std::conditional_t<__NPU_ARCH__ == 2201, Narrow, Wide>;
}  // namespace cubesim::recorder

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() = default;
  DataCopyParams(uint16_t count, uint16_t length, uint16_t source_gap, uint16_t target_gap)
      : blockCount(count), blockLen(length), srcGap(source_gap), dstGap(target_gap) {}

  uint16_t blockCount = 1, blockLen = 0;
  union {
    uint16_t srcGap = 0;
    uint16_t srcStride;
  };
  union {
    uint16_t dstGap = 0;
    uint16_t dstStride;
  };
};

struct DataCopyExtParams {
  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  recorder::ByArchitecture<uint32_t, int64_t> srcStride = 0, dstStride = 0;
  uint32_t rsv = 0;

  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t length, decltype(srcStride) source_gap, decltype(dstStride) target_gap,
                    uint32_t /*reserved*/)
      : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(target_gap) {}
};

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool pads, uint8_t left, uint8_t right, T value)
      : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue = 0;
};
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};
enum class PaddingMode : uint8_t { Normal, Compact };

struct Nd2NzParams {
  uint16_t ndNum = 0, nValue = 0;
  recorder::ByArchitecture<uint16_t, uint32_t> dValue = 0;
  recorder::ByArchitecture<uint16_t, uint64_t> srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  recorder::ByArchitecture<uint16_t, uint32_t> dstNzMatrixStride = 0;

  Nd2NzParams() = default;
  Nd2NzParams(uint16_t matrices, uint16_t rows, uint64_t columns, uint64_t source_matrix_stride, uint64_t pitch,
              uint16_t strip_stride, uint16_t row_stride, uint32_t target_matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcDValue(pitch),
        dstNzC0Stride(strip_stride),
        dstNzNStride(row_stride),
        dstNzMatrixStride(target_matrix_stride) {}
};

struct Dn2NzParams {
  Dn2NzParams() = default;
  Dn2NzParams(uint16_t dn_num, uint16_t n_value, uint32_t d_value, uint64_t src_dn_matrix_stride, uint64_t src_dvalue,
              uint16_t dst_nz_c0_stride, uint16_t dst_nz_nstride, uint32_t dst_nz_matrix_stride)
      : dnNum(dn_num),
        nValue(n_value),
        dValue(d_value),
        srcDnMatrixStride(src_dn_matrix_stride),
        srcDValue(src_dvalue),
        dstNzC0Stride(dst_nz_c0_stride),
        dstNzNStride(dst_nz_nstride),
        dstNzMatrixStride(dst_nz_matrix_stride) {}

  uint16_t dnNum = 0, nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
                  uint16_t strip_stride, uint16_t pitch, uint16_t target_matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcNStride(strip_stride),
        dstDStride(pitch),
        dstNdMatrixStride(target_matrix_stride) {}

  uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0,
           dstNdMatrixStride = 1;
};

struct SliceInfo {
  SliceInfo() = default;
  SliceInfo(uint32_t start_index, uint32_t end_index, uint32_t gap, uint32_t burst_len, uint32_t shape_value = 0)
      : startIndex(start_index), endIndex(end_index), stride(gap), burstLen(burst_len), shapeValue(shape_value) {}

  uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};

}  // namespace AscendC

namespace cubesim::recorder {

inline Rows rows_of(Long count, Long bytes, Long gm_gap, Long local_gap_blocks) {
  return {count, bytes, bytes + gm_gap, round_up(bytes, kBlockBytes) + kBlockBytes * local_gap_blocks};
}

inline Long whole_blocks(const Elements& elements, Long count) {
  return elements.bytes(count) / kBlockBytes * kBlockBytes;
}

template <typename Params, typename Padding>
void copy_in_padded(const Site& at, const Local& target, const Global& source, const Params& params,
                    const Padding& padding, AscendC::PaddingMode mode) {
  Rows rows = rows_of(params.blockCount, params.blockLen, params.srcStride, params.dstStride);
  const Long padded = rows.bytes + target.bytes(padding.leftPadding + padding.rightPadding);
  rows.local_stride = mode == AscendC::PaddingMode::Compact
                          ? rows.bytes
                          : round_up(padded, kBlockBytes) + kBlockBytes * params.dstStride;
  copy_in(at, target.moved(target.bytes(padding.leftPadding)), source, rows);
}

template <typename Params>
void copy_out_padded(const Site& at, const Global& target, const Local& source, const Params& params,
                     AscendC::PaddingMode mode) {
  Rows rows = rows_of(params.blockCount, params.blockLen, params.dstStride, params.srcStride);
  if (mode == AscendC::PaddingMode::Compact) rows.local_stride = rows.bytes;
  copy_out(at, target, source, rows);
}

// `rows` is one matrix as GM has it, and n by d what it becomes.
template <typename Params>
void copy_matrices_to_nz(const Site& at, const Local& target, const Global& source, const Params& params, Long matrices,
                         Long matrix_stride, Rows rows) {
  const Long strips = ceil_div(source.bytes(params.dValue), kBlockBytes);
  const Long span =
      kBlockBytes * ((strips - 1) * params.dstNzC0Stride + (params.nValue - 1L) * params.dstNzNStride + 1);
  for (Long matrix = 0; matrix < matrices; ++matrix) {
    const Local to = target.moved(target.bytes(matrix * params.dstNzMatrixStride));
    const Global from = source.moved(source.bytes(matrix * matrix_stride));
    if (target.memory() != Memory::kUb) {
      copy_in_to_nz(at, to, span, from, rows);
      continue;
    }
    for (Long strip = 0; strip < strips; ++strip) {  // UB has no such instruction.
      const Long left = rows.bytes - kBlockBytes * strip;
      copy_in(at, to.moved(kBlockBytes * strip * params.dstNzC0Stride), from.moved(kBlockBytes * strip),
              {rows.count, left < kBlockBytes ? left : kBlockBytes, rows.gm_stride, kBlockBytes * params.dstNzNStride});
    }
  }
}

// Calls copy(offset in GM, offset in UB, rows) for each line of the innermost axis.
template <typename Copy>
void for_each_slice(const Elements& elements, const AscendC::SliceInfo* gm, const AscendC::SliceInfo* local, Long axes,
                    Long gm_offset, Long local_offset, const Copy& copy) {
  const AscendC::SliceInfo& outer = gm[axes - 1];
  if (axes == 1) {
    const Rows one = rows_of(1, kBlockBytes * outer.burstLen, elements.bytes(outer.stride),
                             elements.bytes(local->stride) / kBlockBytes);
    const Long reach = elements.bytes(outer.endIndex - outer.startIndex + 1 + outer.stride);
    return copy(elements.bytes(gm_offset + outer.startIndex), elements.bytes(local_offset + local->startIndex),
                Rows{one.bytes > 0 ? reach / one.gm_stride : 0, one.bytes, one.gm_stride, one.local_stride});
  }
  Long place = local[axes - 1].startIndex;
  for (Long index = outer.startIndex; index <= outer.endIndex; index += outer.stride + 1) {
    for_each_slice(elements, gm, local, axes - 1, (gm_offset + index) * gm[axes - 2].shapeValue,
                   (local_offset + place) * local[axes - 2].shapeValue, copy);
    place += local[axes - 1].stride + 1;
  }
}

void copy_on_chip(const Site& at, const Local& target, const Local& source, Long rows, Long blocks, Long source_gap,
                  Long target_gap);

}  // namespace cubesim::recorder

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count, CUBESIM_AT) {
  recorder::copy_in(at, dst, src, {1, recorder::whole_blocks(dst, count)});
}
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, CUBESIM_AT) {
  recorder::copy_out(at, dst, src, {1, recorder::whole_blocks(dst, count)});
}
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, CUBESIM_AT) {
  const recorder::Long unit = dst.memory() == wire::Memory::kBiasTable      ? 64
                              : dst.memory() == wire::Memory::kFixpipeTable ? 128
                                                                            : 32;
  recorder::copy_on_chip(at, dst, src, 1, dst.bytes(count) / unit, 0, 0);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& p, CUBESIM_AT) {
  recorder::copy_in(at, dst, src, recorder::rows_of(p.blockCount, 32 * p.blockLen, 32 * p.srcGap, p.dstGap));
}
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& p, CUBESIM_AT) {
  recorder::copy_out(at, dst, src, recorder::rows_of(p.blockCount, 32 * p.blockLen, 32 * p.dstGap, p.srcGap));
}
template <typename T, typename U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& p, CUBESIM_AT) {
  recorder::copy_on_chip(at, dst, src, p.blockCount, p.blockLen, p.srcGap, p.dstGap);
}

template <typename T, bool kSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& p, CUBESIM_AT) {
  recorder::copy_matrices_to_nz(at, dst, src, p, p.ndNum, p.srcNdMatrixStride,
                                {p.nValue, src.bytes(p.dValue), src.bytes(p.srcDValue)});
}
// Bare braces of eight values mean Nd2NzParams.
template <typename T, bool kSmallC0 = false, typename Params, typename = decltype(Params::dnNum)>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& p, CUBESIM_AT) {
  recorder::copy_matrices_to_nz(at, dst, src, p, p.dnNum, p.srcDnMatrixStride,
                                {p.dValue, src.bytes(p.nValue), src.bytes(p.srcDValue)});
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& p, CUBESIM_AT) {
  constexpr recorder::Long kStrip = recorder::kFractalRows;
  for (recorder::Long matrix = 0; matrix < p.ndNum; ++matrix) {
    for (recorder::Long column = 0; column < p.dValue; column += kStrip) {
      recorder::copy_out(at, dst[matrix * p.dstNdMatrixStride + column],
                         src[matrix * p.srcNdMatrixStride * kStrip * kStrip + column * p.srcNStride],
                         {p.nValue, dst.bytes(kStrip), dst.bytes(p.dstDStride), dst.bytes(kStrip)});
    }
  }
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo* dst_slices,
              const SliceInfo* src_slices, uint32_t axes = 1, CUBESIM_AT) {
  recorder::for_each_slice(dst, src_slices, dst_slices, axes, 0, 0, [&](auto gm, auto local, const auto& rows) {
    recorder::copy_in(at, dst.moved(local), src.moved(gm), rows);
  });
}
template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo* dst_slices,
              const SliceInfo* src_slices, uint32_t axes = 1, CUBESIM_AT) {
  recorder::for_each_slice(dst, dst_slices, src_slices, axes, 0, 0, [&](auto gm, auto local, const auto& rows) {
    recorder::copy_out(at, dst.moved(gm), src.moved(local), rows);
  });
}

template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& p,
                 const DataCopyPadParams& padding, CUBESIM_AT) {
  recorder::copy_in_padded(at, dst, src, p, padding, kMode);
}
template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& p,
                 const DataCopyPadExtParams<T>& padding, CUBESIM_AT) {
  recorder::copy_in_padded(at, dst, src, p, padding, kMode);
}
template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& p, CUBESIM_AT) {
  recorder::copy_out_padded(at, dst, src, p, kMode);
}
template <typename T, PaddingMode kMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& p, CUBESIM_AT) {
  recorder::copy_out_padded(at, dst, src, p, kMode);
}

template <typename T, TPosition kPosition = TPosition::MAX>
void SetPadValue(T /*value*/, CUBESIM_AT) {
  recorder::control(at);
}

// Every kind of atomic store takes the same time.
template <typename T = float>
void SetAtomicAdd(CUBESIM_AT) {
  recorder::core.is_atomic = true;
  recorder::control(at);
}
template <typename T>
void SetAtomicMax(CUBESIM_AT) {
  SetAtomicAdd(at);
}
template <typename T>
void SetAtomicMin(CUBESIM_AT) {
  SetAtomicAdd(at);
}
template <typename T>
void SetAtomicType(CUBESIM_AT) {
  recorder::control(at);
}
inline void DisableDmaAtomic(CUBESIM_AT) {
  recorder::core.is_atomic = false;
  recorder::control(at);
}
inline void SetAtomicNone(CUBESIM_AT) { DisableDmaAtomic(at); }

}  // namespace AscendC
