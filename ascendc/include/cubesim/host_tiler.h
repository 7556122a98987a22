// The Matmul API's host tiler. It collects what is asked for, and cubesim's own tiler answers.
#pragma once

#include "cubesim/platform.h"
#include "cubesim/tensors.h"
#include "cubesim/tiling_data.h"

namespace matmul_tiling {

enum class DataType : int32_t {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_UINT8,
  DT_INT16 = 6,
  DT_UINT16,
  DT_UINT32,
  DT_INT64,
  DT_UINT64,
  DT_BF16 = 27,
  DT_UNDEFINED,
  DT_INT4,
  DT_BFLOAT16 = 33,
  DT_HIFLOAT8,
  DT_FLOAT8_E4M3FN,
  DT_FLOAT8_E5M2
};
enum class TPosition : int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  TSCM
};
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32 };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT };

struct MatmulConfigParams {
  MatmulConfigParams(int32_t type = 1, bool caches_ub = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd2nz = false)
      : mmConfigType(type),
        enableL1CacheUB(caches_ub),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vector_nd2nz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

// Every setter returns 0, for success.
class MatmulApiTiling {
 public:
  MatmulApiTiling() = default;
  explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC& /*platform*/) {}

  int32_t SetAType(TPosition /*position*/, CubeFormat format, DataType type, bool is_transposed = false) {
    return set(asked_.a, form_of(format, type, is_transposed));
  }
  int32_t SetBType(TPosition /*position*/, CubeFormat format, DataType type, bool is_transposed = false) {
    return set(asked_.b, form_of(format, type, is_transposed));
  }
  int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
    c_is_in_ub_ = position >= TPosition::VECIN && position <= TPosition::VECCALC;
    return set(asked_.c, form_of(format, type, false));
  }
  int32_t SetBiasType(TPosition /*position*/, CubeFormat format, DataType type) {
    return set(asked_.bias, form_of(format, type, false));
  }
  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return set(asked_.m, m) + set(asked_.n, n) + set(asked_.k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    return set(tiling_.M, m) + set(tiling_.N, n) + set(tiling_.Ka, ka) + set(tiling_.Kb, kb);
  }
  int32_t EnableBias(bool has_bias = false) { return set(asked_.has_bias, has_bias); }
  int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }
  int32_t SetDequantType(DequantType type) { return set(asked_.has_scales, type == DequantType::TENSOR); }
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return set(asked_.given.base_m, m) + set(asked_.given.base_n, n) + set(asked_.given.base_k, k);
  }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t /*bias_table*/ = -1) {
    return set(asked_.l1_size, l1) + set(asked_.l0c_size, l0c) + set(ub_size_, ub);
  }
  int32_t SetTraverse(MatrixTraverse order) { return set(asked_.given.order, static_cast<int32_t>(order)); }
  int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/, bool /*to_nz*/ = true,
                          bool /*to_nd*/ = true) {
    return 0;
  }  // The vendor keeps it without effect.
  int32_t SetMadType(MatrixMadType /*type*/) { return 0; }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
  }
  void SetMatmulConfigParams(int32_t type, bool caches_ub, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd2nz = false) {
    SetMatmulConfigParams({type, caches_ub, schedule, order, vector_nd2nz});
  }

  int32_t GetBaseM() const { return tiling_.baseM; }
  int32_t GetBaseN() const { return tiling_.baseN; }
  int32_t GetBaseK() const { return tiling_.baseK; }
  int64_t GetTiling(TCubeTiling& tiling, CUBESIM_AT);  // -1 if nothing fits.

 protected:
  template <typename Field, typename Value>
  static int32_t set(Field& field, const Value& value) {
    field = value;
    return 0;
  }
  static cubesim::wire::Form form_of(CubeFormat format, DataType type, bool is_transposed);

  cubesim::wire::TilingQuestion asked_{};
  TCubeTiling tiling_;
  bool c_is_in_ub_ = false;
  int32_t ub_size_ = -1;
};
using MatmulApiTilingBase = MatmulApiTiling;

class MultiCoreMatmulTiling : public MatmulApiTiling {
 public:
  MultiCoreMatmulTiling() { SetDim(cubesim::recorder::chip().aivs); }
  explicit MultiCoreMatmulTiling(const platform_ascendc::PlatformAscendC& /*platform*/) : MultiCoreMatmulTiling() {}

  int32_t SetDim(int32_t cores) { return set(asked_.given.cores, cores); }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return set(asked_.given.block_m, m) + set(asked_.given.block_n, n) + set(asked_.given.block_k, k);
  }
  void EnableMultiCoreSplitK(bool may_split) { asked_.may_split_k = may_split; }
  void SetSplitK(bool may_split) { EnableMultiCoreSplitK(may_split); }

  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    return set(m, tiling_.singleCoreM) + set(n, tiling_.singleCoreN) + set(k, tiling_.singleCoreK);
  }
  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
    if (tiling_.usedCoreNum == 0) return -1;
    return set(cores, tiling_.usedCoreNum) + set(along_m, cubesim::recorder::ceil_div(asked_.m, tiling_.singleCoreM)) +
           set(along_n, cubesim::recorder::ceil_div(asked_.n, tiling_.singleCoreN));
  }
};

}  // namespace matmul_tiling
