#include "models/operators/source/record/host_tiler.h"

#include <algorithm>

#include "models/blocks/tiling/complete.h"
#include "models/blocks/tiling/fast_path.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/source/replay/products.h"

namespace cubesim::ascendc {
namespace {

Mnk given_or(const Mnk& given, const Mnk& chosen) {
  return {given.m > 0 ? given.m : chosen.m, given.n > 0 ? given.n : chosen.n, given.k > 0 ? given.k : chosen.k};
}

TilingProblem asked_problem(const wire::TilingQuestion& question, const Chip& chip) {
  MatmulSpec spec{.shape = {question.m, question.n, question.k},
                  .a = operand_of(question.a),
                  .b = operand_of(question.b),
                  .c = operand_of(question.c)};
  if (question.has_bias != 0) spec.bias = operand_of(question.bias).dtype;
  TilingProblem problem = problem_of(spec, question.has_scales != 0, chip);
  for (const auto& [buffer, size] : {std::pair{Buffer::kL1, question.l1_size}, {Buffer::kL0C, question.l0c_size}}) {
    if (size > 0) problem.buffer_size[buffer] = std::min(problem.buffer_size[buffer], Bytes{size});
  }
  // A tile of C must also fit the UB that it is taken to.
  if (question.ub_size_for_c > 0) {
    const Bytes accumulators = kAccumulatorBytes * width_of(spec.c.dtype).count_in({question.ub_size_for_c});
    problem.buffer_size[Buffer::kL0C] = std::min(problem.buffer_size[Buffer::kL0C], accumulators);
  }
  return problem;
}

// The sizes that were not fixed give way until the tile fits.
Mnk fitting_base(const TilingProblem& problem, const Mnk& fixed, const CubeTiling& fast) {
  CubeTiling single = fast;
  single.inputs = {};
  single.base = given_or(fixed, fast.base);
  if (fixed.k <= 0 && single.base != fast.base)
    single.base.k = filling_base_k(problem, single.base.m, single.base.n, fast.block.k);
  while (const std::optional<Buffer> overflowed = overflowed_buffer(single, problem)) {
    Mnk free = single.base;
    if (fixed.m > 0) free.m = kFractalRows;
    if (fixed.n > 0) free.n = kFractalRows;
    const Mnk smaller = given_or(fixed, smaller_base(problem, free, *overflowed));
    if (smaller == single.base) break;
    single.base = smaller;
  }
  return single.base;
}

CubeTiling obeying(const wire::TilingQuestion& question, const TilingProblem& problem, std::int64_t callers) {
  const wire::Tiling& given = question.given;
  const Mnk& shape = problem.shape;
  CubeTiling tiling = fast_path_tiling(problem, callers);
  const CubeTiling fast = tiling;
  // Where either cut is as good, kernels count on one along M.
  if (shape.m == shape.n && tiling.block.m > tiling.block.n) std::swap(tiling.block.m, tiling.block.n);
  for (const auto& [axis, base] : {std::pair{Axis::kM, given.base_m}, {Axis::kN, given.base_n}}) {
    if (base > 0) along(tiling.block, axis) = std::min(along(shape, axis), round_up(along(tiling.block, axis), base));
  }
  const std::int64_t slices = question.may_split_k != 0 ? callers / blocks_per_round(problem, tiling.block) : 1;
  if (slices > 1) tiling.block.k = std::min(shape.k, round_up(ceil_div(shape.k, slices), tiling.base.k));
  tiling.block = given_or({given.block_m, given.block_n, given.block_k}, tiling.block);
  if (tiling.block != fast.block) {
    TilingProblem one_block = problem;
    one_block.shape = tiling.block;
    tiling.base = fast_path_tiling(one_block, 1).base;
  }
  tiling.base = fitting_base(problem, {given.base_m, given.base_n, given.base_k}, tiling);
  if (tiling.block != fast.block || tiling.base != fast.base || overflowed_buffer(tiling, problem))
    tiling = complete_tiling(problem, {.single_core = tiling.block, .base = tiling.base});
  if (given.order > 0) tiling.order = given.order == 1 ? Axis::kM : Axis::kN;
  tiling.cores = std::min(callers, blocks_per_round(problem, tiling.block));
  return tiling;
}

}  // namespace

wire::Tiling host_tiling(const wire::TilingQuestion& question, const Chip& chip) {
  constexpr wire::Int kLargestBase = 4096;
  constexpr wire::Int kMostCallers = 1 << 16;
  const wire::Tiling& given = question.given;
  if (std::min({question.m, question.n, question.k}) < 1 ||
      std::max({given.base_m, given.base_n, given.base_k}) > kLargestBase)
    return {};
  const TilingProblem problem = asked_problem(question, chip);
  const CubeTiling tiling = obeying(question, problem, std::clamp(given.cores, 1, kMostCallers));
  if (overflowed_buffer(tiling, problem)) return {};
  const auto narrow = [](auto... values) { return wire::Tiling{static_cast<wire::Int>(values)...}; };
  const auto& [a, b] = static_cast<const std::array<InputTiling, 2>&>(tiling.inputs);
  return narrow(tiling.cores, tiling.block.m, tiling.block.n, tiling.block.k, tiling.base.m, tiling.base.n,
                tiling.base.k, a.step, b.step, a.step_k, b.step_k, a.depth, b.depth, a.l0_buffers, b.l0_buffers,
                tiling.l0c_buffers, tiling.order == Axis::kM ? 1 : 2);
}

}  // namespace cubesim::ascendc
