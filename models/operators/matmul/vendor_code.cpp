// TCubeTiling's fields, and the types, MatmulConfig and calls of the Ascend C Matmul API, as asc-devkit names them.
#include "models/operators/matmul/vendor_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "models/operators/matmul/operator.h"
#include "models/operators/matmul/templates.h"
#include "models/operators/matmul/vendor_rules.h"

namespace cubesim {
namespace {

// What TCubeTiling and MatmulApiStaticTiling have in common, each line starting with `prefix`.
std::string buffering_code(const CubeTiling& tiling, const char* prefix) {
  const InputTiling& a = tiling.inputs[Axis::kM];
  const InputTiling& b = tiling.inputs[Axis::kN];
  return fmt::format(
      "{0}tiling.stepM = {1}; tiling.stepN = {2}; tiling.stepKa = {3}; tiling.stepKb = {4};\n"
      "{0}tiling.depthA1 = {5}; tiling.depthB1 = {6};\n"
      "{0}tiling.dbL0A = {7}; tiling.dbL0B = {8}; tiling.dbL0C = {9};\n"
      "{0}tiling.iterateOrder = {10};\n",
      prefix, a.step, b.step, a.step_k, b.step_k, a.depth, b.depth, a.l0_buffers, b.l0_buffers, tiling.l0c_buffers,
      tiling.order == Axis::kN ? 1 : 0);
}

std::string cube_tiling_code(const TilingProblem& problem, const CubeTiling& tiling) {
  const auto [m, n, k] = problem.shape;
  return fmt::format("tiling.usedCoreNum = {};\n", tiling.cores * problem.callers_per_aic) +
         fmt::format("tiling.M = {0}; tiling.N = {1}; tiling.Ka = {2}; tiling.Kb = {2};\n", m, n, k) +
         fmt::format("tiling.singleCoreM = {}; tiling.singleCoreN = {}; tiling.singleCoreK = {};\n", tiling.block.m,
                     tiling.block.n, tiling.block.k) +
         fmt::format("tiling.baseM = {}; tiling.baseN = {}; tiling.baseK = {};\n", tiling.base.m, tiling.base.n,
                     tiling.base.k) +
         buffering_code(tiling, "") + fmt::format("tiling.isBias = {};\n", problem.bias ? 1 : 0) +
         (problem.batch > 1 ? fmt::format("tiling.BatchNum = {};\n", problem.batch) : "");
}

std::string matmul_types_code(const MatmulJob& job) {
  const auto line = [](const char* name, const char* position, const Operand& operand, bool is_shared) {
    return fmt::format("using {}_TYPE = MatmulType<TPosition::{}, CubeFormat::{}, {}{}>;\n", name, position,
                       operand.format == Format::kNz ? "NZ" : "ND", vendor_type(operand.dtype),
                       is_shared ? fmt::format(", {}, LayoutMode::NONE, /* IBShare */ true", operand.transpose)
                                 : (operand.transpose ? ", true" : ""));
  };
  const TilingProblem& problem = job.problem;
  const IbShare shared = job.schedule.ibshare;
  const DType usual_bias = problem.dtype() == DType::kInt8 ? DType::kInt32 : DType::kFp32;
  return line("A", "GM", problem.inputs[Axis::kM], shared == IbShare::kA || shared == IbShare::kAb) +
         line("B", "GM", problem.inputs[Axis::kN], shared == IbShare::kB || shared == IbShare::kAb) +
         line("C", job.uses_workspace ? "VECIN" : "GM", problem.c, false) +
         line("BIAS", "GM", {problem.bias.value_or(usual_bias)}, false);
}

std::int64_t row_stride(const TilingProblem& problem, Axis axis) {
  return problem.inputs[axis].pitch.value_or(problem.rows_run_along_k(axis) ? problem.shape.k
                                                                            : along(problem.shape, axis));
}

std::string matmul_config_code(const MatmulJob& job, const CubeTiling& tiling) {
  const Schedule& schedule = job.schedule;
  const TilingProblem& problem = job.problem;
  const bool is_mdl = problem.staging == Staging::kChunks;
  const char* norm = problem.shared_input ? "CFG_IBSHARE_NORM" : "CFG_NORM";
  std::string code = fmt::format("constexpr {} CFG = [] {{\n  MatmulConfig config = {};\n  config.enUnitFlag = {};\n",
                                 schedule.constant_tiling ? "MatmulApiStaticTiling" : "MatmulConfig",
                                 is_mdl ? "CFG_MDL" : norm, job.unit_flag());
  if (is_mdl) code += fmt::format("  config.enableKdimReorderLoad = {};\n", schedule.k_stagger);
  if (schedule.preload != Preload::kOff)
    code += fmt::format("  config.doMTE2Preload = {};\n", schedule.preload == Preload::kM ? 1 : 2);
  if (schedule.mode == Mode::kDualMaster) code += "  config.enableMixDualMaster = true;\n";
  if (std::ranges::any_of(kAxes, [&](Axis axis) {
        return problem.inputs[axis].format == Format::kNd && row_stride(problem, axis) > job.longest_stride;
      }))
    code += "  config.intrinsicsCheck = true;\n";
  if (!schedule.constant_tiling) return code + "  return config;\n}();\n";
  return code +
         fmt::format("  config.singleCoreM = {}; config.singleCoreN = {}; config.singleCoreK = {};\n", tiling.block.m,
                     tiling.block.n, tiling.block.k) +
         fmt::format("  config.basicM = {}; config.basicN = {}; config.basicK = {};\n", tiling.base.m, tiling.base.n,
                     tiling.base.k) +
         "  auto tiling = GetMatmulApiTiling<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE>(config);\n" +
         buffering_code(tiling, "  ") + "  return tiling;\n}();\n";
}

// Each input's stride takes the place of the size that its rows run along. C's comes last.
std::string strides_code(const TilingProblem& problem) {
  if (!problem.inputs[Axis::kM].pitch && !problem.inputs[Axis::kN].pitch && !problem.c.pitch) return "";
  const auto outer = [&](Axis axis) {
    return problem.rows_run_along_k(axis) ? along(problem.shape, axis) : row_stride(problem, axis);
  };
  const auto inner = [&](Axis axis) {
    return problem.rows_run_along_k(axis) ? row_stride(problem, axis) : problem.shape.k;
  };
  return fmt::format("mm.SetOrgShape({}, {}, {}, {}, {});\n", outer(Axis::kM), outer(Axis::kN), inner(Axis::kM),
                     inner(Axis::kN), problem.c.pitch.value_or(problem.shape.n));
}

std::string block_order_note(const MatmulJob& job) {
  const TilingProblem& problem = job.problem;
  const char* grid = problem.shared_input == Axis::kM ? "along N, then M" : "along M, then N";
  return fmt::format("// Core c takes blocks c, c + usedCoreNum, ..., counted {}{}{}.\n",
                     problem.has_l2_blocks() ? "as below" : grid, job.splits_k() ? ", then K" : "",
                     problem.batch > 1 ? ", then the batch" : "") +
         own_code_notes(job) + (job.splits_k() ? "// Slices of K meet in C by atomic add, so zero C first.\n" : "");
}

std::string atomic_add_code(const MatmulJob& job) {
  return job.splits_k()
             ? fmt::format("SetAtomicAdd<{}>();  // For the stores to C.\n", vendor_type(job.problem.c.dtype))
             : "";
}

std::string iterate_code(const MatmulJob& job) {
  const int atomic_add = job.splits_k() ? 1 : 0;
  if (job.uses_workspace) {
    return atomic_add_code(job) +
           "mm.SetWorkspace(workspace);\nmm.Iterate<false>();\n"
           "for (int tile = 0; tile < tiles; ++tile) mm.GetTensorC<false>(cLocal);\n";
  }
  const char* meaning = job.splits_k() ? "/* enAtomic */ " : "";
  if (job.schedule.iterate == Iterate::kTile)
    return fmt::format("while (mm.Iterate()) mm.GetTensorC(c, {}{});\n", meaning, atomic_add);
  if (job.schedule.async)
    return fmt::format("mm.IterateAll<false>(c, {}{}, false, true);\nmm.WaitIterateAll();\n", meaning, atomic_add);
  return fmt::format("mm.IterateAll(c, {}{});\n", meaning, atomic_add);
}

std::string matmul_api_code(const MatmulJob& job, const CubeTiling& tiling) {
  const TilingProblem& problem = job.problem;
  const bool is_alone = job.schedule.mode == Mode::kCubeOnly;
  const bool quantises = problem.dtype() == DType::kInt8 ? problem.c.dtype != DType::kInt32  //
                                                         : size_of(problem.c.dtype) == 1_B;
  std::string code = is_alone ? "#define ASCENDC_CUBE_ONLY  // Before the Matmul header is included.\n" : "";
  code += matmul_types_code(job) + matmul_config_code(job, tiling) + "\n// In the kernel:\n";
  if (job.lanes > 0) code += fmt::format("KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_{});\n", job.lanes);
  code +=
      "Matmul<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, CFG> mm;\n"
      "REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);\n";
  code += strides_code(problem) + l2_hint_code(problem);
  if (problem.dtype() == DType::kHf32) code += "mm.SetHF32(true);\n";
  if (quantises) code += "mm.SetQuantScalar(scale);\n";
  return code + block_order_note(job) + "// For each block, with a, b and c at its first elements:\n" +
         fmt::format("mm.SetTail(blockM, blockN, blockK);\nmm.SetTensorA(a, {}); mm.SetTensorB(b, {});\n",
                     problem.inputs[Axis::kM].transpose, problem.inputs[Axis::kN].transpose) +
         (problem.bias ? "mm.SetBias(bias);\n" : "") + iterate_code(job);
}

std::string hand_written_code(const MatmulJob& job) {
  const TilingProblem& problem = job.problem;
  std::string code = fmt::format("// In the kernel's own loops: unit_flag {}, k_stagger {}, preload {}.\n",
                                 job.unit_flag(), job.schedule.k_stagger, job.schedule.preload != Preload::kOff);
  code += block_order_note(job) + l2_hint_code(problem);
  if (problem.dtype() == DType::kHf32) code += "SetHF32Mode(true);\n";
  return code + atomic_add_code(job);
}

}  // namespace

const char* vendor_type(DType dtype) {
  return EnumArray<DType, const char*, kDTypeNames.size()>{
      {"half", "bfloat16_t", "float", "float", "int8_t", "fp8_e4m3fn_t", "hifloat8_t", "int32_t"}}[dtype];
}

std::string l2_hint_code(const TilingProblem& problem) {
  const auto hint = [](const char* name, const Operand& operand) {
    return operand.bypasses_l2 ? fmt::format("{}.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);\n", name) : "";
  };
  return hint("a", problem.inputs[Axis::kM]) + hint("b", problem.inputs[Axis::kN]) + hint("c", problem.c);
}

std::string own_code_notes(const MatmulJob& job) {
  const L2Tiling& l2 = job.schedule.l2_tiling;
  std::string notes;
  if (l2.form == L2Tiling::Form::kOptimizer) notes = "// Blocks go in the order of L2CacheOptimizer.\n";
  if (l2.form == L2Tiling::Form::kBlock)
    notes = fmt::format("// Blocks go in the order of L2CacheOptimizer, with L2 blocks of {} x {}.\n", l2.along_m,
                        l2.along_n);
  if (l2.form == L2Tiling::Form::kRounds)
    notes = fmt::format("// Cut C into {} x {} parts, and let all cores share each in turn.\n", l2.along_m, l2.along_n);
  if (job.schedule.epilogue == Epilogue::kNone) return notes;
  return notes + fmt::format("// {} AIVs for each AIC apply {} to each tile.\n", job.lanes,
                             word_for(job.schedule.epilogue, kEpilogueNames));
}

std::string MatmulOperator::vendor_code(const Platform& chip) const {
  if (runs_library(spec())) return "";
  MatmulSpec resolved = spec();
  const std::optional<MatmulJob> job = accepted_job(resolved, chip);
  if (!job) return "";
  const CubeTiling tiling = written_tiling(resolved, *job);
  std::string code;
  for (const std::string& rule : broken_vendor_rules(*job, tiling))
    code += "// This breaks a rule of the vendor's: " + rule + ".\n";
  if (resolved.is_staged()) {
    return code +
           "// The cube's tiling alone, for the types that it sees. The scales, the groups and the AIVs are not in "
           "it.\n" +
           cube_tiling_code(job->problem, tiling);
  }
  if (job->problem.staging == Staging::kPairedChunks) return code + catlass_code(*job, tiling);
  return code + cube_tiling_code(job->problem, tiling) + "\n" +
         (job->kind->is_library ? matmul_api_code(*job, tiling) : hand_written_code(*job));
}

}  // namespace cubesim
