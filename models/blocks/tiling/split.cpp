#include "models/blocks/tiling/split.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "models/blocks/tiling/estimate.h"
#include "models/blocks/tiling/fast_path.h"
#include "models/blocks/tiling/trim.h"

namespace cubesim {
namespace {

// Another split replaces the vendor's only if it is estimated to take at most this share of its time. Blocks that
// end in a ragged tile get no benefit of the doubt.
double share_to_beat(const Split& vendors) {
  return vendors.block.m % vendors.base.m == 0 && vendors.block.n % vendors.base.n == 0 ? 0.93 : 1;
}

// The fast path's base k is whatever fills L0, such as 80. A power of two lets chunks be whole 512 B rows.
Mnk with_aligned_k(const TilingProblem& problem, Mnk base) {
  if (base.k < problem.shape.k) base.k = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(base.k)));
  return base;
}

Split vendor_split(const TilingProblem& problem, std::int64_t callers, const std::optional<Mnk>& base) {
  TilingProblem round = problem;
  round.shape = problem.round_shape();
  const CubeTiling fast = fast_path_tiling(round, std::max<std::int64_t>(1, callers / problem.batch));
  const Mnk granule = problem.nz_granule();
  Split split{{round_up(fast.block.m, granule.m), round_up(fast.block.n, granule.n), fast.block.k},
              base.value_or(with_aligned_k(problem, fast.base))};
  if (const Mnk unit = tile_granule(problem); !base && (split.base.m % unit.m != 0 || split.base.n % unit.n != 0))
    split.base = usual_base(problem, {split.base.m, split.base.n, split.block.k});
  if (problem.blocks_are_tiles()) split.block = {split.base.m, split.base.n, split.block.k};
  return split;
}

// Every base tile that fits L0C, up to the default one's longer side.
std::vector<Mnk> possible_bases(const TilingProblem& problem) {
  const Mnk largest = default_base(problem);
  const std::int64_t side = std::max(largest.m, largest.n);
  const Mnk granule = tile_granule(problem);
  const Mnk round = problem.round_shape();
  std::vector<Mnk> bases;
  for (std::int64_t m = std::min(side, round_up(round.m, granule.m)); m > 0; m -= granule.m) {
    for (std::int64_t n = std::min(largest.n, round_up(round.n, granule.n)); n > 0; n -= granule.n) {
      if (m * n <= largest.m * largest.n)
        bases.push_back(with_aligned_k(problem, {m, n, filling_base_k(problem, m, n, round.k)}));
    }
  }
  return bases;
}

// Blocks of one tile, and every grid of one block for each caller, cut on whole tiles and on half tiles.
std::vector<Split> splits_with(const TilingProblem& problem, const Mnk& base, const std::vector<Mnk>& grids) {
  const Mnk granule = problem.base_granule();
  const Mnk half_tile{round_up(base.m / 2, granule.m), round_up(base.n / 2, granule.n)};
  std::vector<Split> splits{{{base.m, base.n, problem.shape.k}, base}};
  for (const Mnk& grid : grids) {
    for (const Mnk& unit : {base, half_tile}) splits.push_back({grid_block(problem.round_shape(), grid, unit), base});
  }
  return splits;
}

Split balanced_split(const TilingProblem& problem, std::int64_t callers, const std::optional<Mnk>& given_base) {
  const std::vector<Mnk> grids = problem.blocks_are_tiles() ? std::vector<Mnk>{} : caller_grids(problem, callers);
  Split best = vendor_split(problem, callers, given_base);
  Cycles to_beat = estimated_time(problem, best, callers) * share_to_beat(best);
  for (const Mnk& base : given_base ? std::vector{*given_base} : possible_bases(problem)) {
    for (const Split& split : splits_with(problem, base, grids)) {
      if (const Cycles time = estimated_time(problem, split, callers); time < to_beat) {
        best = split;
        to_beat = time;
      }
    }
  }
  return best;
}

// IBShare needs a block's whole shared input in L1, and blocks that pair up along the other axis.
Split shareable_split(const TilingProblem& problem, Split split, bool base_is_free) {
  const Axis shared = *problem.shared_input;
  const Axis paired = other(shared);
  const Bytes room = problem.buffer_size[Buffer::kL1] - l1_tile_bytes(problem, split.base, paired) * 3;
  const std::int64_t unit = std::max(kFractalRows, c0_of(problem.dtype()));
  const std::int64_t widest = room.count / (width_of(problem.dtype()) * round_up(problem.shape.k, split.base.k)).count;
  std::int64_t& base = along(split.base, shared);
  if (base_is_free && widest >= unit) base = std::min(base, widest - widest % unit);
  along(split.block, shared) =
      std::min(along(split.block, shared), std::max<std::int64_t>(1, widest / round_up(base, unit)) * base);

  const std::int64_t length = along(problem.round_shape(), paired);
  const std::int64_t blocks = ceil_div(length, along(split.block, paired));
  if (blocks % 2 != 0)
    along(split.block, paired) = round_up(ceil_div(length, blocks + 1), along(problem.nz_granule(), paired));
  return split;
}

}  // namespace

std::vector<Mnk> caller_grids(const TilingProblem& problem, std::int64_t callers) {
  const std::int64_t blocks = std::max<std::int64_t>(1, callers / problem.batch);
  std::vector<Mnk> grids;
  for (std::int64_t along_m = 1; along_m <= std::min(blocks, ceil_div(problem.shape.m, kFractalRows)); ++along_m) {
    const std::int64_t along_n = blocks / along_m;
    if (blocks / along_n == along_m) grids.push_back({along_m, along_n, 1});
  }
  return grids;
}

Mnk grid_block(const Mnk& shape, const Mnk& grid, const Mnk& unit) {
  return {round_up(ceil_div(shape.m, grid.m), unit.m), round_up(ceil_div(shape.n, grid.n), unit.n), shape.k};
}

Mnk usual_base(const TilingProblem& problem, const Mnk& block) {
  const Mnk largest = default_base(problem);
  const Mnk granule = tile_granule(problem);
  const std::int64_t m = std::min(largest.m, round_up(std::min(block.m, problem.shape.m), granule.m));
  const std::int64_t n = std::min(largest.n, round_up(std::min(block.n, problem.shape.n), granule.n));
  return with_aligned_k(problem, {m, n, filling_base_k(problem, m, n, block.k)});
}

Split choose_split(const TilingProblem& problem, std::int64_t callers, const std::optional<Mnk>& base) {
  const Split split = balanced_split(problem, callers, base);
  return problem.shared_input ? shareable_split(problem, split, !base) : split;
}

}  // namespace cubesim
