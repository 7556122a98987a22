// The names are those of CATLASS's dispatch_policy.hpp and examples.
#include <fmt/format.h>

#include <string>

#include "models/operators/matmul/vendor_code.h"
#include "models/operators/matmul/vendor_rules.h"

namespace cubesim {
namespace {

const char* catlass_type(DType dtype) { return dtype == DType::kFp8 ? "float8_e4m3_t" : vendor_type(dtype); }

const char* catlass_layout(const Operand& operand) {
  if (operand.format == Format::kNz) return operand.transpose ? "nZ" : "zN";
  return operand.transpose ? "ColumnMajor" : "RowMajor";
}

bool has_preload_policy(const MatmulJob& job) {
  return job.schedule.preload != Preload::kOff || job.schedule.k_stagger;
}

std::string catlass_operands_code(const TilingProblem& problem) {
  std::string code;
  const auto add = [&](char name, const Operand& operand, std::int64_t rows, std::int64_t cols) {
    code += fmt::format("using Element{0} = {1}; using Layout{0} = layout::{2};\n", name, catlass_type(operand.dtype),
                        catlass_layout(operand));
    if (operand.pitch) code += fmt::format("Layout{0} layout{0}{{{1}, {2}, {3}}};\n", name, rows, cols, *operand.pitch);
  };
  const auto [m, n, k] = problem.shape;
  add('A', problem.inputs[Axis::kM], m, k);
  add('B', problem.inputs[Axis::kN], k, n);
  add('C', problem.c, m, n);
  return problem.bias ? code + fmt::format("using ElementBias = {};\n", catlass_type(*problem.bias)) : code;
}

std::string catlass_policy(const MatmulJob& job, const CubeTiling& tiling) {
  const bool is_hf32 = job.problem.dtype() == DType::kHf32;
  if (!catlass_needs_tla(job)) {
    if (has_preload_policy(job)) return "MmadAtlasA2Preload<ENABLE_UNIT_FLAG, ENABLE_SHUFFLE_K>";
    return job.problem.bias ? "MmadAtlasA2PingpongBias<ENABLE_UNIT_FLAG>" : "MmadAtlasA2Pingpong<ENABLE_UNIT_FLAG>";
  }
  const std::string stages =
      fmt::format("2, 2, {}, {}", tiling.inputs[Axis::kM].l0_buffers, tiling.inputs[Axis::kN].l0_buffers);
  if (has_preload_policy(job)) {
    return fmt::format(
        "MmadPreloadAsyncWithCallback<\n    Arch::Ascend950, 1, {}, {}, ENABLE_UNIT_FLAG, ENABLE_SHUFFLE_K, /* HF32 */ "
        "{}>",
        stages, tiling.l0c_buffers, is_hf32);
  }
  return fmt::format("MmadPingpong<Arch::Ascend950, ENABLE_UNIT_FLAG, /* HF32 */ {}, {}, false, {}>", is_hf32,
                     tiling.l0c_buffers, stages);
}

std::string catlass_block_code(const MatmulJob& job, const CubeTiling& tiling) {
  const Mnk& base = tiling.base;
  const bool is_tla = catlass_needs_tla(job);
  const auto shape = [&](std::int64_t k) {
    return is_tla ? fmt::format("tla::Shape<tla::Int<{}>, tla::Int<{}>, tla::Int<{}>>", base.m, base.n, k)
                  : fmt::format("GemmShape<{}, {}, {}>", base.m, base.n, k);
  };
  const std::string shapes = fmt::format("using L1TileShape = {};\nusing L0TileShape = {};\n",
                                         shape(base.k * tiling.inputs[Axis::kM].step_k), shape(base.k));
  if (is_tla) {
    return shapes + fmt::format(
                        "using TileCopy = Gemm::Tile::PackedTileCopyTla<\n"
                        "    Arch::Ascend950, ElementA, LayoutA, ElementB, LayoutB, ElementC, LayoutC, {0}>;\n"
                        "using BlockMmad = Gemm::Block::BlockMmadTla<\n"
                        "    DispatchPolicy, L1TileShape, L0TileShape, ElementA, ElementB, {1}, {0}, TileCopy>;\n",
                        job.problem.bias ? "ElementBias" : "void", job.splits_k() ? "ElementPartial" : "ElementC");
  }
  return shapes + fmt::format(
                      "using BlockMmad = Gemm::Block::BlockMmad<DispatchPolicy, L1TileShape, L0TileShape,\n"
                      "    Gemm::GemmType<ElementA, LayoutA>, Gemm::GemmType<ElementB, LayoutB>, Gemm::GemmType<{}, "
                      "LayoutC>{}>;\n",
                      job.splits_k() ? "ElementPartial" : "ElementC",
                      job.problem.bias ? ",\n    Gemm::GemmType<ElementBias, layout::VectorLayout>" : "");
}

std::string catlass_kernel_code(const MatmulJob& job, const CubeTiling& tiling) {
  const TilingProblem& problem = job.problem;
  const bool is_tla = catlass_needs_tla(job);
  const Swizzle swizzle = job.schedule.swizzle.value_or(Swizzle{});
  std::string code = fmt::format("using BlockScheduler = Gemm::Block::{}GemmIdentityBlockSwizzle<{}, {}>;\n",
                                 job.splits_k() ? "Splitk" : "", swizzle.offset, swizzle.direction);
  const char* kernel = is_tla ? "BasicMatmulTla" : has_preload_policy(job) ? "BasicMatmulPreload" : "BasicMatmul";
  if (problem.bias && !is_tla) kernel = "MatmulBias";
  if (problem.batch > 1) kernel = is_tla ? "BatchedMatmulTla" : "BatchedMatmul";
  if (job.splits_k()) kernel = is_tla ? "MultiCoreSplitkMatmulTla" : "SplitkMatmul";
  const bool names_its_sum = job.splits_k() && !is_tla;
  if (names_its_sum) {
    code += "using ReduceAdd = Gemm::Kernel::SplitkReduceAdd<Arch::AtlasA2, ElementPartial, ElementC, 1, 48 * 1024>;\n";
  }
  code += fmt::format("using MatmulKernel = Gemm::Kernel::{}<BlockMmad, void, BlockScheduler{}>;\n", kernel,
                      names_its_sum ? ", ReduceAdd" : "");
  code += fmt::format("constexpr uint32_t aicCoreNum = {};\n", tiling.cores);
  if (problem.batch > 1) code += fmt::format("constexpr uint32_t batchCount = {};\n", problem.batch);
  if (job.splits_k()) {
    code += fmt::format("constexpr uint32_t splitkFactor = {};  // Slices of {} along K.\n",
                        ceil_div(problem.shape.k, tiling.block.k), tiling.block.k);
  }
  return code;
}

}  // namespace

std::string catlass_code(const MatmulJob& job, const CubeTiling& written) {
  const TilingProblem& problem = job.problem;
  std::string code = catlass_operands_code(problem);
  if (job.splits_k())
    code += fmt::format("using ElementPartial = {};\n", problem.dtype() == DType::kInt8 ? "int32_t" : "float");
  code += fmt::format("constexpr bool ENABLE_UNIT_FLAG = {};\n", job.unit_flag());
  if (has_preload_policy(job)) code += fmt::format("constexpr bool ENABLE_SHUFFLE_K = {};\n", job.schedule.k_stagger);
  code += fmt::format("using DispatchPolicy = Gemm::{};\n", catlass_policy(job, written));
  code += catlass_block_code(job, written) + catlass_kernel_code(job, written);
  const bool sets_hf32 = problem.dtype() == DType::kHf32 && !catlass_needs_tla(job);
  const std::string calls = (sets_hf32 ? "AscendC::SetHF32Mode(true);\n" : "") + l2_hint_code(problem);
  if (!calls.empty()) code += "// In the kernel, before its first block:\n" + calls;
  return code + own_code_notes(job);
}

}  // namespace cubesim
