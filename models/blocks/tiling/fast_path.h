// The fast path of the vendor's host tiler (asc-devkit, matmul_tiling_algorithm.cpp), whole and rule by rule.
#pragma once

#include "models/blocks/tiling/cube_tiling.h"

namespace cubesim {

// `callers` counts AICs, or AIVs when each owns a block. The result's `cores` is that count too.
CubeTiling fast_path_tiling(const TilingProblem& problem, std::int64_t callers);

// The base tile of a large product.
Mnk default_base(const TilingProblem& problem);
// The largest k at which a base tile of m by n takes at most 32 KiB of L0A and of L0B.
std::int64_t filling_base_k(const TilingProblem& problem, std::int64_t m, std::int64_t n, std::int64_t block_k);
// stepKa and stepKb, for two chunks of each input in L1.
PerAxis<std::int64_t> fast_path_k_steps(const TilingProblem& problem, const Mnk& base, std::int64_t block_k);
Axis fast_path_order(const CubeTiling& tiling);

}  // namespace cubesim
