#include "models/operators/matmul/library/choice.h"

#include <algorithm>

namespace cubesim::library {

TilingProblem as_repacked(TilingProblem problem, const PerAxis<bool>& repacks) {
  for (const Axis axis : kAxes) {
    if (repacks[axis]) problem.inputs[axis].format = Format::kNz;
  }
  return problem;
}

Mnk in_whole_fractals(const TilingProblem& problem, const Mnk& base) {
  const Mnk granule = problem.base_granule();
  return {round_up(base.m, granule.m), round_up(base.n, granule.n), std::max(round_down(base.k, granule.k), granule.k)};
}

bool can_run(const TilingProblem& problem, const Choice& choice) {
  const CubeTiling& tiling = choice.tiling;
  const TilingProblem seen = as_repacked(problem, choice.repacks);
  const auto has_a_slot = [](const InputTiling& input) { return input.step_k > 0 && input.slots() > 0; };
  return tiling.base == in_whole_fractals(seen, tiling.base) && std::ranges::all_of(tiling.inputs, has_a_slot) &&
         !overflowed_buffer(tiling, seen);
}

}  // namespace cubesim::library
