// What a Matmul object's template arguments say.
#pragma once

#include "cubesim/tiling_data.h"
#include "cubesim/utility.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 255
};

struct MatmulShapeParams {
  uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, basicM = 0, basicN = 0, basicK = 0;
};
struct MatmulQuantParams {
  bool isPerTensor = false, hasAntiQuantOffset = false;
};
struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::NONE;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
};
struct MatmulFuncParams {
  bool intrinsicsCheck = false, enVecND2NZ = false, enableDoubleCache = false, enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true, enableUBReuse = true, isPartialOutput = false, isA2B2Shared = false;
  bool isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;
  bool enableRelu = false;
};
struct MatmulBiasParams {
  bool enableSetBias = true;
};

struct MatmulConfig : MatmulShapeParams, MatmulQuantParams, MatmulBatchParams, MatmulFuncParams, MatmulBiasParams {
  bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false, doSpecialBasicBlock = false;
  bool doIBShareNorm = false, doSpecialMDL = false;
  uint32_t stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
  bool enUnitFlag = true, enableMixDualMaster = false, intraBlockPartSum = false, enableStaticPadZeros = false;
  bool enableInit = true, enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetTail = true;
  bool enableQuantVector = true, enableSetDefineData = true, isCO1Shared = false;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
};

constexpr MatmulConfig GetNormalConfig(bool /*intrinsics_limit*/ = false, bool /*batch_loop*/ = false,
                                       bool /*vector_nd2nz*/ = false,
                                       BatchMode /*batch*/ = BatchMode::BATCH_LESS_THAN_L1,
                                       bool /*reuses_messages*/ = true, IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool unit_flag = true,
                                       bool dual_master = false, BatchOutMode /*output*/ = BatchOutMode::SINGLE_BATCH) {
  MatmulConfig config;
  config.doNorm = true;
  config.iterateOrder = order;
  config.scheduleType = schedule;
  config.enUnitFlag = unit_flag;
  config.enableMixDualMaster = dual_master;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool /*intrinsics_limit*/ = false, bool /*batch_loop*/ = false,
                                    uint32_t preload = 0, bool /*vector_nd2nz*/ = false, bool /*per_tensor*/ = false,
                                    bool /*has_offset*/ = false, bool unit_flag = false,
                                    bool /*reuses_messages*/ = true, bool /*reuses_ub*/ = true,
                                    bool /*caches_ub*/ = false, bool dual_master = false, bool staggers_k = false,
                                    bool /*avoids_l1_conflicts*/ = false) {
  MatmulConfig config;
  config.doMultiDataLoad = true;
  config.doMTE2Preload = preload;
  config.enUnitFlag = unit_flag;
  config.enableMixDualMaster = dual_master;
  config.enableKdimReorderLoad = staggers_k;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool /*intrinsics_limit*/ = false, bool /*batch_loop*/ = false,
                                            bool /*vector_nd2nz*/ = false,
                                            BatchMode /*batch*/ = BatchMode::BATCH_LESS_THAN_L1,
                                            bool double_cache = false, bool unit_flag = true) {
  MatmulConfig config;
  config.doIBShareNorm = true;
  config.enableDoubleCache = double_cache;
  config.enUnitFlag = unit_flag;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

template <MatmulConfigMode kMode, typename... Parts>
constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
  MatmulConfig config = kMode == MatmulConfigMode::CONFIG_NORM      ? CFG_NORM
                        : kMode == MatmulConfigMode::CONFIG_IBSHARE ? CFG_IBSHARE_NORM
                                                                    : CFG_MDL;
  config.doSpecialMDL = kMode == MatmulConfigMode::CONFIG_SPECIALMDL;
  ((static_cast<Parts&>(config) = parts), ...);
  return config;
}

// What is not known at compile time is -1.
struct MatmulApiStaticTiling {
#define CUBESIM_FIELD(name) int32_t name = -1;
  CUBESIM_CUBE_TILING_FIELDS(CUBESIM_FIELD)
#undef CUBESIM_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

template <TPosition kPosition, CubeFormat kFormat, typename Element, bool kTransposed = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kShared = false, TPosition kSource = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = kPosition;
  static constexpr CubeFormat format = kFormat;
  static constexpr bool isTrans = kTransposed;
  static constexpr LayoutMode layout = kLayout;
  static constexpr bool ibShare = kShared;
};

namespace Impl::Detail {}  // namespace Impl::Detail

template <auto kCopyOut = nullptr, auto kCopyA = nullptr, auto kCopyB = nullptr>
struct MatmulCallBackFunc {};

// Two chunks of each input share L1 evenly, which is simpler than the vendor's search.
template <typename A, typename B, typename C, typename Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_size = TOTAL_L1_SIZE) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.basicM * config.basicN * config.basicK == 0) return tiling;
  tiling.baseM = config.basicM;
  tiling.baseN = config.basicN;
  tiling.baseK = config.basicK;
  const int32_t a_tile = config.basicM * config.basicK * recorder::kElementsOf<typename A::T>.bits / 8;
  const int32_t b_tile = config.basicN * config.basicK * recorder::kElementsOf<typename B::T>.bits / 8;
  tiling.dbL0A = 2U * a_tile <= TOTAL_L0A_SIZE ? 2 : 1;
  tiling.dbL0B = 2U * b_tile <= TOTAL_L0B_SIZE ? 2 : 1;
  tiling.isBias = config.enableSetBias;
  if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;
  tiling.M = tiling.singleCoreM = config.singleCoreM;
  tiling.N = tiling.singleCoreN = config.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
  const int32_t room = l1_size - (config.enableSetBias ? 4 * tiling.baseN : 0);
  int32_t step = 1;
  while (step * tiling.baseK < tiling.singleCoreK && 4 * step * (a_tile + b_tile) <= room) step *= 2;
  tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
  tiling.stepKa = tiling.stepKb = step;
  tiling.depthA1 = tiling.depthB1 = 2 * step;
  tiling.iterateOrder = 0;
  return tiling;
}

}  // namespace AscendC
