#include "models/operators/matmul/stages.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "models/operators/matmul/rules.h"

namespace cubesim {
namespace {

bool cube_has(const Chip& chip, DType dtype) { return chip.cube_k_per_cycle[dtype] > 0; }

bool is_mx(const MatmulSpec& spec, const Chip& chip) {
  const Quantisation& by = spec.quantisation;
  return by.scale == Scale::kBlock && by.block_k == kMxBlock && by.block_n == 1 && cube_has(chip, DType::kFp4) &&
         (spec.a.dtype == DType::kFp8 || spec.a.dtype == DType::kFp4);
}

// The library's "MSD", for few rows of 16 bits.
bool library_splits_a(const MatmulSpec& spec) {
  const auto [m, n, k] = spec.shape;
  const Quantisation& by = spec.quantisation;
  const bool is_int4 = spec.b.dtype == DType::kInt4;
  if (!runs_library(spec) || !is_integer(spec.b.dtype) || spec.a.transpose || spec.a.format == Format::kNz)
    return false;
  if (by.scale == Scale::kBlock) {
    return spec.groups.empty() && is_int4 && !spec.b.transpose && (by.block_k == 64 || by.block_k == 128) &&
           m <= by.block_k / 8;
  }
  if (!spec.groups.empty())
    return !is_int4 && m <= 64 * spec.matrices_of_b() && n % 128 == 0 && k % 128 == 0 && k <= 12288 && n >= 1024;
  return m <= 64 && n % 32 == 0 && k % 32 == 0 && (!is_int4 || (spec.b.transpose && spec.b.format == Format::kNd));
}

Unpacking unpacking_of(const MatmulSpec& spec, const Chip& chip) {
  const bool has_int4 = cube_has(chip, DType::kInt4);
  if (!spec.is_weight_only())
    return spec.a.dtype == DType::kInt4 && !has_int4 ? Unpacking::kWidenFirst : Unpacking::kNone;
  if (spec.a.dtype == DType::kInt8) {
    const bool has_plain_a = !spec.a.transpose && spec.a.format == Format::kNd;
    return has_int4 && has_plain_a ? Unpacking::kSplitA : Unpacking::kWidenFirst;
  }
  if (chip.can_move(Buffer::kUb, Buffer::kL1)) return Unpacking::kWidenIntoL1;
  return cube_has(chip, spec.b.dtype) && library_splits_a(spec) ? Unpacking::kSplitA : Unpacking::kWidenThroughGm;
}

Scaler scaler_of(const MatmulSpec& spec, const Chip& chip, Unpacking unpacking) {
  const Scale scale = spec.quantisation.scale;
  if (unpacking == Unpacking::kSplitA) return Scaler::kAivs;
  if (scale == Scale::kNone) return Scaler::kNobody;
  if (is_mx(spec, chip)) return Scaler::kCube;
  if (unpacking == Unpacking::kWidenThroughGm || unpacking == Unpacking::kWidenIntoL1) return Scaler::kUnpacking;
  const DType result = spec.c.dtype;
  const bool is_16_bit_from_groups = !spec.groups.empty() && runs_library(spec) && !is_integer(result);
  const bool fixpipe_writes = is_integer(result) || result == DType::kFp16 ||
                              (scale == Scale::kTensor && chip.value("dequantises_to_any_float") != 0);
  const bool is_simple = scale <= Scale::kChannel && spec.bias.value_or(DType::kInt32) == DType::kInt32;
  return is_simple && fixpipe_writes && !is_16_bit_from_groups ? Scaler::kFixpipe : Scaler::kAivs;
}

void check_weight_only(const MatmulSpec& spec, const Chip& chip, const Findings& findings) {
  const DType a = spec.a.dtype;
  const DType b = spec.b.dtype;
  const bool is_pair = size_of(a) == 2_B
                           ? b != DType::kInt32
                           : (a == DType::kInt8 && b == DType::kInt4) || (a == DType::kFp8 && b == DType::kFp4);
  if (!is_pair || !spec.is_weight_only()) {
    findings.refuse(
        spec.key("b.dtype"),
        fmt::format("the cube multiplies inputs of one type, but A is {} and B is {}", name_of(a), name_of(b)),
        "Give a and b the same dtype. Narrower weights go with an A of 16 bits, int4 with int8, and fp4 with fp8");
  }
  if (!is_integer(b) && !cube_has(chip, b))
    findings.refuse(spec.key("b.dtype"), fmt::format("the {} has no {}", chip.name, name_of(b)), "Use int8 or int4");
  if (a != DType::kInt8 && spec.quantisation.scale == Scale::kChannelToken) {
    findings.refuse(spec.key("scale"), "where only the weights are narrow, the rows of A have no factors",
                    "Use tensor, channel or block");
  }
}

void check_packed_rows(const MatmulSpec& spec, const Findings& findings) {
  const auto check = [&](const Operand& operand, const char* name, const char* outer, std::int64_t length,
                         bool along_k) {
    const bool is_odd = (along_k ? spec.shape.k : length) % 2 != 0;
    if (!is_packed(operand.dtype) || (!is_odd && operand.pitch.value_or(0) % 2 == 0)) return;
    findings.refuse(spec.key(is_odd ? (along_k ? "k" : outer) : name),
                    fmt::format("{} is stored in pairs, so a row cannot have an odd length", name_of(operand.dtype)),
                    "Pad it by one");
  };
  check(spec.a, "a.pitch", spec.groups.empty() ? "m" : "rows", spec.shape.m, !spec.a.transpose);
  check(spec.b, "b.pitch", "n", spec.shape.n, spec.b.transpose);
}

void drop_inert_toggles(Schedule& schedule, const MatmulSpec& spec, const Stages& stages, Findings& findings) {
  const auto drop = [&]<typename Value>(bool is_inert, const char* name, Value& toggle, const char* reason) {
    if (is_inert && std::exchange(toggle, Value{}) != Value{}) findings.inert(std::string("schedule.") + name, reason);
  };
  constexpr const char* kDealt = "the blocks of groups are dealt as they come";
  drop(!spec.groups.empty(), "l2_tiling", schedule.l2_tiling, kDealt);
  drop(!spec.groups.empty(), "split_tail", schedule.split_tail, kDealt);
  drop(stages.k_slice > 0, "k_stagger", schedule.k_stagger, "the blocks of K are scaled in order");
  drop(stages.unpacking == Unpacking::kWidenThroughGm, "preload", schedule.preload,
       "a block's panel of B is not there early");
}

void settle_k_slices(MatmulSpec& spec, const Chip& chip, std::int64_t slice, const Findings& findings) {
  const std::string name = spec.schedule.template_name.value_or("mdl");
  if (name == "basic" || name == "catlass")
    findings.refuse("schedule.template", name + " cannot hand over each block of K", "Use mdl, norm or library");
  const TilingProblem problem = tiling_problem(spec, chip);
  const Mnk granule = problem.base_granule();
  if (slice % granule.k != 0) {
    findings.refuse(spec.key("scale_block"),
                    fmt::format("the cube takes K in steps of {}, so it cannot stop after {}", granule.k, slice),
                    fmt::format("Use a multiple of {}", granule.k));
  }
  if (runs_library(spec)) return;
  const std::int64_t k = std::gcd(slice, width_of(problem.dtype()).count_in(128_B));
  // Two such tiles of sums and one of totals fit the AIVs.
  const Mnk usual{std::min<std::int64_t>(128, round_up(problem.shape.m, granule.m)),
                  std::min<std::int64_t>(256, round_up(problem.shape.n, granule.n)), k};
  const Mnk base = *(spec.tiling.base = spec.tiling.base.value_or(usual));
  if (slice % base.k != 0) {
    findings.refuse("tiling.base",
                    fmt::format("an Mmad of {} along K would straddle blocks of {} that share a factor", base.k, slice),
                    fmt::format("Use a k of {}", k));
  }
}

}  // namespace

Stages stages_of(const MatmulSpec& spec, const Chip& chip) {
  Stages stages{.unpacking = unpacking_of(spec, chip), .cube_dtype = spec.a.dtype};
  stages.scaler = scaler_of(spec, chip, stages.unpacking);
  if (stages.unpacking == Unpacking::kWidenFirst) stages.cube_dtype = DType::kInt8;
  if (stages.unpacking == Unpacking::kSplitA) {
    stages.cube_dtype = spec.b.dtype;
    stages.terms = spec.b.dtype == DType::kInt4 && spec.a.dtype != DType::kInt8 ? 3 : 2;
  }
  if (stages.scaler != Scaler::kAivs) return stages;
  const Quantisation& by = spec.quantisation;
  if (by.scale == Scale::kBlock && by.block_k < spec.shape.k) stages.k_slice = by.block_k;
  stages.aivs_add_bias = spec.bias && (spec.bias != DType::kInt32 || stages.terms > 1 || stages.k_slice > 0);
  return stages;
}

TilingProblem as_the_cube_sees(TilingProblem problem, const MatmulSpec& spec, const Chip& chip) {
  const Stages stages = stages_of(spec, chip);
  if (!spec.groups.empty()) {
    problem.shape.m = std::ranges::max(spec.groups);
    problem.batch = std::ranges::count_if(spec.groups, [](std::int64_t rows) { return rows > 0; });
  }
  problem.shape.m *= stages.terms;
  problem.narrow_strip = c0_of(spec.b.dtype);
  for (Operand& input : problem.inputs) {
    if (input.dtype != stages.cube_dtype) input = {stages.cube_dtype, input.format, input.transpose};
  }
  problem.cube_k_per_cycle = chip.cube_k_per_cycle[stages.cube_dtype];
  if (stages.aivs_add_bias) problem.bias.reset();
  if (stages.scaler == Scaler::kCube) problem.scales_in_l1 = {{kMxScalesInL1, kMxScalesInL1}};
  if (stages.scaler == Scaler::kFixpipe && spec.quantisation.scale == Scale::kChannel)
    problem.scales_in_l1[Axis::kN] = kFixpipeFactor;
  problem.prefers_single_tiles = !spec.groups.empty() || stages.unpacking == Unpacking::kWidenThroughGm;
  return problem;
}

void check_quantisation(const MatmulSpec& spec, const Chip& chip, Findings& findings) {
  const Quantisation& by = spec.quantisation;
  if (spec.a.dtype != spec.b.dtype) check_weight_only(spec, chip, findings);
  check_packed_rows(spec, findings);
  if (by.scale != Scale::kNone && size_of(spec.b.dtype) > 1_B) {
    findings.refuse(spec.key("scale"), fmt::format("a product of {} has nothing to dequantise", name_of(spec.b.dtype)),
                    "Remove it, or give b a dtype of 8 or 4 bits");
  }
  if (by.scale == Scale::kNone && by.zero_point)
    findings.refuse(spec.key("zero_point"), "it is an offset beside each factor, and there is no scale",
                    "Add scale: channel");
  if (by.scale != Scale::kBlock && (by.block_k != Quantisation{}.block_k || by.block_n != Quantisation{}.block_n))
    findings.inert(spec.key("scale_block"), "the scale is not block");
  if (by.scale > Scale::kChannel && spec.c.dtype == DType::kInt32)
    findings.refuse(spec.key("c.dtype"), "factors for rows or blocks give no int32", "Use fp16, bf16 or fp32");
  if (spec.groups.empty()) return;
  if (spec.shape.m == 0) findings.refuse(spec.key("rows"), "no group has any rows", "Give one at least");
  for (const auto& [name, operand] : {std::pair{"a.format", spec.a}, {"c.format", spec.c}}) {
    if (operand.format == Format::kNz)
      findings.refuse(spec.key(name), "groups begin at any row, and NZ only at every sixteenth", "Use nd");
  }
}

void settle_staged_schedule(MatmulSpec& spec, const Chip& chip, Findings& findings) {
  const Stages stages = stages_of(spec, chip);
  const std::string kind = spec.groups.empty() ? "a quantised product" : "a grouped product";
  if (stages.k_slice > 0) settle_k_slices(spec, chip, stages.k_slice, findings);
  if (runs_library(spec)) return;
  if (spec.schedule.mode != Mode::kCubeOnly)
    findings.refuse("schedule.mode", "the AIC leads in " + kind + ", and signals to its AIVs", "Use cube_only");
  if (spec.schedule.epilogue != Epilogue::kNone)
    findings.refuse("schedule.epilogue", kind + " has none", "Make it a `vector` step of its own");
  if (spec.tiling.single_core && spec.tiling.single_core->k < spec.shape.k)
    findings.refuse("tiling.single_core", kind + " does not split K", fmt::format("Set its k to {}", spec.shape.k));
  drop_inert_toggles(spec.schedule, spec, stages, findings);
}

}  // namespace cubesim
