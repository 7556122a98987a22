#include "models/blocks/tiling/trim.h"

#include <algorithm>
#include <cstdint>

namespace cubesim {
namespace {

// With one K step, Norm takes a depth of 2 for two streaming slots, so no other depth is trimmed to it or from it.
std::int64_t filled_depth(const InputTiling& input, std::int64_t k_steps) {
  const std::int64_t needed = k_steps * input.step;
  return std::min(input.depth, k_steps == 1 && (needed == 2 || input.depth == 2) ? 3 : needed);
}

}  // namespace

Mnk tile_granule(const TilingProblem& problem) {
  const Mnk granule = problem.base_granule();
  if (problem.staging != Staging::kPairedChunks) return granule;
  const std::int64_t c0 = c0_of(problem.dtype());
  return {std::max(granule.m, c0), std::max(granule.n, c0), granule.k};
}

Mnk trimmed_base(const TilingProblem& problem, const Mnk& base, const Mnk& block) {
  const Mnk granule = tile_granule(problem);
  const Mnk round = problem.round_shape();
  return {std::min(base.m, round_up(std::min(block.m, round.m), granule.m)),
          std::min(base.n, round_up(std::min(block.n, round.n), granule.n)),
          std::min(base.k, round_up(std::min(block.k, round.k), granule.k))};
}

CubeTiling trimmed(CubeTiling tiling, const TilingProblem& problem) {
  const Mnk base = tiling.base = trimmed_base(problem, tiling.base, tiling.block);
  tiling = clipped(tiling, problem);
  tiling.base = base;
  if (problem.staging != Staging::kBaseTiles) return tiling;
  for (const Axis axis : kAxes) {
    InputTiling& input = tiling.inputs[axis];
    if (problem.shared_input != axis) input.depth = filled_depth(input, tiling.k_steps());
    input.step_k = step_k_for_depth(input.depth, input.step);
  }
  return tiling;
}

std::int64_t step_k_for_depth(std::int64_t depth, std::int64_t step) {
  const std::int64_t per_step = std::max<std::int64_t>(1, depth / step);
  return per_step % 2 == 0 ? per_step / 2 : per_step;
}

bool chunk_counts_divide(std::int64_t k_steps, std::int64_t step_ka, std::int64_t step_kb) {
  const std::int64_t a = ceil_div(k_steps, step_ka);
  const std::int64_t b = ceil_div(k_steps, step_kb);
  return std::max(a, b) % std::min(a, b) == 0;
}

}  // namespace cubesim
