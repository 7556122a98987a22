// TCubeTiling's fields and MatmulConfig's flags, or CATLASS's tile shapes, ready to paste.
#include <fmt/core.h>

#include <algorithm>

#include "models/operators/matmul/operator.h"

namespace cubesim {
namespace {

std::string cube_tiling_code(const MatmulSpec& spec) {
  const Tiling& tiling = spec.tiling;
  const Schedule& schedule = spec.schedule;
  const bool aivs_own_blocks = schedule.mode == Mode::kKfc && schedule.ibshare != IbShare::kAb;
  const Mnk block = tiling.single_core.value();
  const Mnk base = tiling.base.value();
  return fmt::format("tiling.usedCoreNum = {};\n",
                     tiling.cores.value() * (aivs_own_blocks ? schedule.aiv_per_aic : 1)) +
         fmt::format("tiling.M = {0}; tiling.N = {1}; tiling.Ka = {2}; tiling.Kb = {2};\n", spec.shape.m, spec.shape.n,
                     spec.shape.k) +
         fmt::format("tiling.singleCoreM = {}; tiling.singleCoreN = {}; tiling.singleCoreK = {};\n", block.m, block.n,
                     block.k) +
         fmt::format("tiling.baseM = {}; tiling.baseN = {}; tiling.baseK = {};\n", base.m, base.n, base.k) +
         fmt::format("tiling.stepM = {}; tiling.stepN = {}; tiling.stepKa = {}; tiling.stepKb = {};\n",
                     tiling.step_m.value(), tiling.step_n.value(), tiling.step_ka.value(), tiling.step_kb.value()) +
         fmt::format("tiling.depthA1 = {}; tiling.depthB1 = {};\n", tiling.depth_a1.value(), tiling.depth_b1.value()) +
         fmt::format("tiling.dbL0A = {}; tiling.dbL0B = {}; tiling.dbL0C = {};\n", tiling.db_l0a.value(),
                     tiling.db_l0b.value(), tiling.db_l0c.value()) +
         fmt::format("tiling.iterateOrder = {};\n", tiling.iterate_order == Axis::kN ? 1 : 0);
}

std::string matmul_config_code(const MatmulSpec& spec, const Chip& chip) {
  const Schedule& schedule = spec.schedule;
  const bool is_mdl = schedule.template_name == "mdl";
  std::string code = schedule.mode == Mode::kCubeOnly ? "#define ASCENDC_CUBE_ONLY\n" : "";
  code +=
      fmt::format("constexpr MatmulConfig CFG = [] {{\n  MatmulConfig config = {};\n", is_mdl ? "CFG_MDL" : "CFG_NORM");
  code += fmt::format("  config.enUnitFlag = {};\n", schedule.unit_flag.value());
  if (is_mdl) code += fmt::format("  config.enableKdimReorderLoad = {};\n", schedule.k_stagger);
  if (is_mdl && schedule.preload != Preload::kOff)
    code += fmt::format("  config.doMTE2Preload = {};\n", schedule.preload == Preload::kM ? 1 : 2);
  if (schedule.mode == Mode::kDualMaster) code += "  config.enableMixDualMaster = true;\n";
  const std::int64_t stride = std::max(spec.a.transpose ? spec.shape.m : spec.shape.k,  //
                                       spec.b.transpose ? spec.shape.k : spec.shape.n);
  if (stride > chip.nd_to_nz_longest_stride) code += "  config.intrinsicsCheck = true;\n";
  code += "  return config;\n}();\n";
  if (schedule.constant_tiling) code += "// Make the tiling above a compile-time constant.\n";
  return code;
}

std::string catlass_code(const MatmulSpec& spec) {
  const Mnk base = spec.tiling.base.value();
  const Schedule& schedule = spec.schedule;
  const Swizzle swizzle = schedule.swizzle.value_or(Swizzle{});
  return fmt::format("using L1TileShape = GemmShape<{}, {}, {}>;\n", base.m, base.n,
                     base.k * spec.tiling.step_ka.value()) +
         fmt::format("using L0TileShape = GemmShape<{}, {}, {}>;\n", base.m, base.n, base.k) +
         fmt::format("using BlockScheduler = Gemm::Block::GemmIdentityBlockSwizzle<{}, {}>;\n", swizzle.offset,
                     swizzle.direction) +
         fmt::format("// For the dispatch policy of the {} loop:\n",
                     schedule.preload == Preload::kOff ? "pingpong" : "preload") +
         fmt::format("constexpr bool ENABLE_UNIT_FLAG = {};\n", schedule.unit_flag.value()) +
         fmt::format("constexpr bool ENABLE_SHUFFLE_K = {};\n", schedule.k_stagger);
}

// The kernel's own code deals the blocks, so this part can only be described.
std::string block_order_note(const MatmulSpec& spec) {
  using enum L2Tiling::Form;
  const L2Tiling& l2 = spec.schedule.l2_tiling;
  if (l2.form == kOptimizer) return "// Cores take blocks in turn, in the order of L2CacheOptimizer.\n";
  if (l2.form == kBlock) {
    return fmt::format("// Cores take blocks in turn, in the order of L2CacheOptimizer with L2 blocks of {} x {}.\n",
                       l2.along_m, l2.along_n);
  }
  if (l2.form == kRounds)
    return fmt::format("// Cut C into {} x {} parts, and let all cores share each in turn.\n", l2.along_m, l2.along_n);
  if (spec.schedule.template_name == "catlass") return "";
  return fmt::format("// Core c takes blocks c, c + usedCoreNum, ..., counted along {} first.\n",
                     spec.schedule.mode == Mode::kKfc && spec.schedule.ibshare == IbShare::kA ? "N" : "M");
}

}  // namespace

std::string MatmulOperator::vendor_code(const Platform& chip) const {
  const MatmulSpec& spec = this->spec();
  const Schedule& schedule = spec.schedule;
  if (schedule.template_name == "catlass") return catlass_code(spec) + block_order_note(spec);
  const std::string tiling = cube_tiling_code(spec) + block_order_note(spec);
  if (schedule.template_name != "basic") return tiling + matmul_config_code(spec, chip);
  return tiling + fmt::format("// In the kernel's own loops: unit_flag {}, k_stagger {}, preload {}.\n",
                              schedule.unit_flag.value(), schedule.k_stagger, schedule.preload != Preload::kOff);
}

}  // namespace cubesim
