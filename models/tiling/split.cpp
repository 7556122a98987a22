#include "models/tiling/split.h"

#include <algorithm>

#include "models/tiling/fast_path.h"

namespace cubesim {

Split choose_split(const TilingProblem& problem, std::int64_t callers, const std::optional<Mnk>& base) {
  TilingProblem round = problem;
  round.shape = problem.round_shape();
  const CubeTiling fast = fast_path_tiling(round, std::max<std::int64_t>(1, callers / problem.batch));
  const Mnk granule = problem.nz_granule();
  return {{round_up(fast.block.m, granule.m), round_up(fast.block.n, granule.n), fast.block.k},
          base.value_or(fast.base)};
}

}  // namespace cubesim
