// The cube's calls: loads into L0, Mmad and Fixpipe.
#pragma once

#include "cubesim/copies.h"

namespace AscendC {

struct LoadData2DParams {
  LoadData2DParams() = default;
  LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t source_stride, uint8_t /*sid*/, uint16_t target_gap,
                   bool transposes, uint8_t address_mode)
      : startIndex(start),
        dstGap(target_gap),
        srcStride(source_stride),
        ifTranspose(transposes),
        repeatTimes(repeats),
        addrMode(address_mode) {}

  uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0, sid = 0, addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  LoadData2DParamsV2(uint32_t m_start, uint32_t k_start, uint16_t m_step, uint16_t k_step, int32_t source_stride,
                     uint16_t target_stride, bool transposes, uint8_t /*sid*/)
      : mStartPosition(m_start),
        kStartPosition(k_start),
        mStep(m_step),
        kStep(k_step),
        srcStride(source_stride),
        dstStride(target_stride),
        ifTranspose(transposes) {}

  uint32_t mStartPosition = 0, kStartPosition = 0;
  uint16_t mStep = 0, kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t source_stride, uint16_t target_gap,
                            uint16_t fractal_gap, uint8_t address_mode = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(source_stride),
        dstGap(target_gap),
        dstFracGap(fractal_gap),
        addrMode(address_mode) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
  uint8_t addrMode = 0;
};

template <typename T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  template <typename... Filter>
  LoadData3DParamsV2(const uint8_t* /*padding*/, uint16_t height, uint16_t width, uint16_t channels, uint16_t k,
                     uint16_t m, const Filter&... /*filter*/)
      : l1H(height), l1W(width), channelSize(channels), kExtension(k), mExtension(m) {}

  uint8_t padList[4] = {};
  uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false;
  T padValue = 0;
  bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  LoadData3DParamsV2Pro(uint16_t channel_size, bool en_transpose, bool en_small_k, bool filter_size_w,
                        bool filter_size_h, bool f_matrix_ctrl, uint64_t ext_config, uint64_t filter_config)
      : channelSize(channel_size),
        enTranspose(en_transpose),
        enSmallK(en_small_k),
        filterSizeW(filter_size_w),
        filterSizeH(filter_size_h),
        fMatrixCtrl(f_matrix_ctrl),
        extConfig(ext_config),
        filterConfig(filter_config) {}

  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0;  // From the lowest 16 bits up: kExtension, mExtension, kStartPt, mStartPt.
  uint64_t filterConfig = 0;
};

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true, isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;
enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadDataRepeatParam {
  LoadDataRepeatParam() = default;
  LoadDataRepeatParam(uint16_t repeat_stride, uint8_t repeat_time, uint8_t repeat_mode, uint16_t dst_stride = 0)
      : repeatStride(repeat_stride), repeatTime(repeat_time), repeatMode(repeat_mode), dstStride(dst_stride) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1, repeatMode = 0;
  uint16_t dstStride = 0;
};
using LoadDataRepeatParamWithStride = LoadDataRepeatParam;

template <typename T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue = 0;
};

struct MmadParams {
  MmadParams() = default;
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_bias, bool from_zero)
      : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_bias), cmatrixInitVal(from_zero) {}
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t /*offset*/, bool /*sparse*/,
             bool /*winograd_a*/, bool /*winograd_b*/)
      : m(rows), n(columns), k(depth), isBias(accumulates) {}

  uint16_t m = 0, n = 0, k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true, disableGemv = false;
};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

// The fields that every form of Fixpipe's parameters has.
struct FixpipeShape {
  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = QuantMode_t::NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct FixpipeParamsV220 : FixpipeShape {
  FixpipeParamsV220() = default;
  FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t source_stride, uint32_t target_stride, bool relu,
                    QuantMode_t quantisation = QuantMode_t::NoQuant, int64_t scale = 0, uint16_t matrices = 1,
                    uint16_t source_matrix_stride = 0, uint16_t target_matrix_stride = 0, uint8_t unit_flag = 0,
                    bool splits_channels = false)
      : FixpipeShape{n,    m,         source_stride,  target_stride, quantisation, static_cast<uint64_t>(scale),
                     relu, unit_flag, splits_channels},
        ndNum(matrices),
        srcNdStride(source_matrix_stride),
        dstNdStride(target_matrix_stride) {}

  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
};

struct Nz2NdParams {
  uint16_t ndNum = 1, srcNdStride = 0;
  uint32_t dstNdStride = 0;
};
struct Nz2DnParams {
  uint16_t dnNum = 1, srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

template <CO2Layout kFormat = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : FixpipeShape {
  FixpipeParamsArch3510() = default;
  FixpipeParamsArch3510(uint16_t n, uint16_t m, uint16_t source_stride, uint32_t target_stride)
      : FixpipeShape{n, m, source_stride, target_stride} {}

  uint8_t dualDstCtl = 0;
  bool subBlockId = false;
  std::conditional_t<kFormat == CO2Layout::COLUMN_MAJOR, Nz2DnParams, Nz2NdParams> params;
};
template <CO2Layout kFormat = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<kFormat>;

struct DataCopyCO12DstParams : FixpipeShape {
  DataCopyCO12DstParams() = default;
  DataCopyCO12DstParams(uint16_t n, uint16_t m, uint32_t target_stride, uint16_t source_stride,
                        QuantMode_t quantisation, uint8_t relu, bool splits_channels, bool to_nd)
      : FixpipeShape{n, m, source_stride, target_stride, quantisation},
        reluPre(relu),
        channelSplit(splits_channels),
        nz2ndEn(to_nd) {}

  uint8_t sid = 0, clipReluPre = 0, eltWiseOp = 0, reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
};

template <typename T>
struct GetMmDstType {
  using Type = std::conditional_t<std::is_integral_v<T> || std::is_same_v<T, int4b_t>, int32_t, float>;
};

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

}  // namespace AscendC

namespace cubesim::recorder {

// `fractals` go from these of the source. The gaps between them in the target move no bytes.
inline void load(const Site& at, const Local& target, const Local& source, Long fractals, Long first, Long last) {
  const Long lowest = first < last ? first : last;
  move(at, target.span(kFractalBytes * fractals),
       source.moved(kFractalBytes * lowest).span(kFractalBytes * (first + last - 2 * lowest + 1)));
}

// Which bytes a three-dimensional load reads depends on registers, so only its first fractal is checked.
inline void load_3d(const Site& at, const Local& target, const Local& source, Long m, Long k) {
  load(at, target, source, ceil_div(m, kFractalRows) * ceil_div(source.bytes(k), kBlockBytes) * core.load_repeats, 0,
       0);
}

struct Drain {
  AscendC::FixpipeShape shape;
  AscendC::CO2Layout layout;
  Long matrices = 1, source_matrix_stride = 0, target_matrix_stride = 0;  // In bytes, and in elements.
  Long sharers = 1;                                                       // The AIVs whose UBs each get a part.
};

inline Drain drain_of(const AscendC::FixpipeParamsV220& p, AscendC::CO2Layout layout) {
  return {p, layout, p.ndNum, 2 * (chip().architecture == 2201 ? kFractalBytes : kBlockBytes) * p.srcNdStride,
          p.dstNdStride};
}

template <AscendC::CO2Layout kFormat>
Drain drain_of(const AscendC::FixpipeParamsArch3510<kFormat>& p, AscendC::CO2Layout layout) {
  const Long sharers = p.dualDstCtl == 0 ? 1 : 2;
  if constexpr (kFormat == AscendC::CO2Layout::COLUMN_MAJOR) {
    return {p,      layout, p.params.dnNum, 2 * kBlockBytes * p.params.srcNzMatrixStride, p.params.dstDnMatrixStride,
            sharers};
  } else {
    return {p, layout, p.params.ndNum, 2 * kBlockBytes * p.params.srcNdStride, p.params.dstNdStride, sharers};
  }
}

inline Drain drain_of(const AscendC::DataCopyCO12DstParams& p) {
  Drain drain{p, p.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ, core.matrices,
              2 * kFractalBytes * core.source_matrix_stride, core.target_matrix_stride};
  drain.shape.isChannelSplit = p.channelSplit;
  return drain;
}

void drain(const Site& at, const Global& target, const Local& source, const Drain& how);
void drain(const Site& at, const Local& target, const Local& source, const Drain& how);

inline void mmad(const Site& at, const Local& c, const Local& a, const Local& b, const AscendC::MmadParams& p,
                 Long bias) {
  const auto offset = [](const Local& local) { return local.span(0).offset; };
  multiply(at, {p.m, p.n, p.k, a.type == Type::kFp32 && core.uses_hf32 ? Type::kHf32 : a.type, offset(a), offset(b),
                offset(c), static_cast<wire::Int>(bias), (!p.cmatrixInitVal || p.isBias) && bias < 0, p.unitFlag});
}

}  // namespace cubesim::recorder

namespace AscendC {

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& p, CUBESIM_AT) {
  const recorder::Long reach = (p.repeatTimes - 1L) * p.srcStride;
  recorder::load(at, dst, src, p.repeatTimes, p.startIndex, p.startIndex + (p.addrMode == 0 ? reach : -reach));
}
template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParamsV2& p, CUBESIM_AT) {
  const recorder::Long stride = p.srcStride;
  const recorder::Long first = p.kStartPosition * (stride < 0 ? -stride : stride) + p.mStartPosition;
  recorder::load(at, dst, src, recorder::Long{p.mStep} * p.kStep, first, first + (p.kStep - 1) * stride + p.mStep - 1);
}
template <typename T, typename Params>
void LoadData(const LocalTensor<T>& /*dst*/, const GlobalTensor<T>& /*src*/, const Params& /*p*/, CUBESIM_AT) {
  recorder::refuse(at, "LoadData from GM");
}
template <typename T, const IsResetLoad3dConfig& kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& p, CUBESIM_AT) {
  recorder::load_3d(at, dst, src, p.mExtension, p.kExtension);
}
template <typename T, typename Params, typename = decltype(Params::extConfig)>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& p, CUBESIM_AT) {
  recorder::load_3d(at, dst, src, p.extConfig >> 16 & 0xffff, p.extConfig & 0xffff);
}
template <typename T, const IsResetLoad3dConfig& kConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = T>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& p,
                        CUBESIM_AT) {
  recorder::load_3d(at, dst, src, p.mExtension, p.kExtension);
}

// A repeat is a square of elements, which is several fractals for all but 16-bit types.
template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2dTransposeParams& p,
                           CUBESIM_AT) {
  const recorder::Long square = dst.bits == 16 ? 1 : dst.bits == 4 ? 4 : 2;
  recorder::load(at, dst, src, square * p.repeatTimes, square * p.startIndex,
                 square * (p.startIndex + (p.repeatTimes - 1L) * p.srcStride + 1) - 1);
}

// Libraries name it in templates that a dense product never uses.
template <typename Tensor, typename Indices, typename Params>
void LoadDataWithSparse(const Tensor& /*dst*/, const Tensor& /*src*/, const Indices& /*indices*/, const Params& /*p*/,
                        CUBESIM_AT) {
  recorder::refuse(at, "LoadDataWithSparse");
}

template <typename T, typename U = T>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& p, CUBESIM_AT) {
  const recorder::Long block = dst.memory() == wire::Memory::kL1 ? recorder::kBlockBytes : recorder::kFractalBytes;
  recorder::move(at, dst.span(block * p.blockNum * p.repeatTimes), {});
}
template <typename T, typename U = T>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& p, CUBESIM_AT) {
  Fill(dst, p, at);
}

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const MmadParams& p, CUBESIM_AT) {
  recorder::mmad(at, c, a, b, p, p.cmatrixSource && !p.cmatrixInitVal ? 0 : -1);
}
template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& bias,
          const MmadParams& p, CUBESIM_AT) {
  recorder::mmad(at, c, a, b, p, bias.memory() == wire::Memory::kBiasTable ? bias.address : -1);
}

// With and without a factor for each column.
#define CUBESIM_FIXPIPE(Tensor, ...)                                                                 \
  template <typename T, typename U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR>                    \
  void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const __VA_ARGS__& p, CUBESIM_AT) {  \
    recorder::drain(at, dst, src, recorder::drain_of(p, kConfig.format));                            \
  }                                                                                                  \
  template <typename T, typename U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR>                    \
  void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& scales, \
               const __VA_ARGS__& p, CUBESIM_AT) {                                                   \
    recorder::core.scales = scales.span(scales.bytes(p.nSize));                                      \
    recorder::drain(at, dst, src, recorder::drain_of(p, kConfig.format));                            \
  }
CUBESIM_FIXPIPE(GlobalTensor, FixpipeParamsV220)
CUBESIM_FIXPIPE(LocalTensor, FixpipeParamsV220)
CUBESIM_FIXPIPE(GlobalTensor, FixpipeParamsArch3510<kConfig.format>)
CUBESIM_FIXPIPE(LocalTensor, FixpipeParamsArch3510<kConfig.format>)
#undef CUBESIM_FIXPIPE

template <typename Tensor, typename U, typename Params, typename = decltype(Params::nz2ndEn)>
void DataCopy(const Tensor& dst, const LocalTensor<U>& src, const Params& p, CUBESIM_AT) {
  recorder::drain(at, dst, src, recorder::drain_of(p));
}

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t source_stride, uint32_t target_stride, CUBESIM_AT) {
  recorder::core.matrices = matrices;
  recorder::core.source_matrix_stride = source_stride;
  recorder::core.target_matrix_stride = target_stride;
  recorder::control(at);
}
inline void SetLoadDataRepeat(const LoadDataRepeatParam& p, CUBESIM_AT) {
  recorder::core.load_repeats = p.repeatTime;
  recorder::control(at);
}
inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParam& p, CUBESIM_AT) { SetLoadDataRepeat(p, at); }
template <typename Mode>
void SetHF32Mode(Mode mode, CUBESIM_AT) {
  recorder::core.uses_hf32 = static_cast<bool>(mode);
  recorder::control(at);
}

// These set registers that change values and not times.
template <typename T, bool kRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& /*table*/, bool /*unit_flag*/ = false, CUBESIM_AT) {
  recorder::control(at);
}
template <typename T>
void SetFixPipeConfig(const LocalTensor<T>& /*relu*/, const LocalTensor<T>& /*scales*/, bool /*unit_flag*/ = false,
                      CUBESIM_AT) {
  recorder::control(at);
}
template <typename T>
void SetLoadDataPaddingValue(T /*value*/, CUBESIM_AT) {
  recorder::control(at);
}
template <typename Mode>
void SetHF32TransMode(Mode /*mode*/, CUBESIM_AT) {
  recorder::control(at);
}
inline void SetFixpipePreQuantFlag(uint64_t /*scale*/, CUBESIM_AT) { recorder::control(at); }
inline void SetFixPipeClipRelu(uint64_t /*limit*/, CUBESIM_AT) { recorder::control(at); }
inline void SetFmatrix(uint16_t /*height*/, uint16_t /*width*/, const uint8_t* /*padding*/, FmatrixMode /*side*/,
                       CUBESIM_AT) {
  recorder::control(at);
}
inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t* padding, CUBESIM_AT) {
  SetFmatrix(height, width, padding, FmatrixMode::FMATRIX_LEFT, at);
}
inline void SetLoadDataBoundary(uint32_t /*boundary*/, CUBESIM_AT) { recorder::control(at); }
inline void SetMMLayoutTransform(bool /*column_major*/, CUBESIM_AT) { recorder::control(at); }
inline void SetMMRowMajor(CUBESIM_AT) { recorder::control(at); }
inline void SetMMColumnMajor(CUBESIM_AT) { recorder::control(at); }

}  // namespace AscendC
