// A2: the base tile, and the L2 blocks in which tiles are dealt.
#include <algorithm>
#include <array>

#include "models/operators/matmul/library/choice.h"

namespace cubesim::library {
namespace {

Mnk usual_base(const TilingProblem& problem) { return {128, 256, elements_in(problem, 128_B)}; }

Mnk large_base(const TilingProblem& problem) {
  const Mnk wide = usual_base(problem);
  const Mnk tall{wide.n, wide.m, wide.k};
  const auto [m, n, k] = problem.shape;
  if (is_transposed(problem, Axis::kM) == is_transposed(problem, Axis::kN))
    return is_transposed(problem, Axis::kM) ? tall : wide;
  if (!is_nd(problem, Axis::kN)) return wide;
  const std::int64_t long_from = problem.aics / 2 * 256;
  if (m < long_from || n < long_from) return m > n ? tall : wide;
  return ceil_div(m, 256) * n + ceil_div(n, 128) * m < ceil_div(m, 128) * n + ceil_div(n, 256) * m ? tall : wide;
}

// The side that shares `axis` among the cores left over by the other axis.
std::int64_t shared_side(const TilingProblem& problem, Axis axis, const Mnk& cap) {
  const std::int64_t across = ceil_div(along(problem.shape, other(axis)), along(cap, other(axis)));
  const std::int64_t share = along(problem.shape, axis) / std::max<std::int64_t>(problem.aics / across, 1);
  return std::min(whole_fractals(std::max<std::int64_t>(share, 1)), along(cap, axis));
}

Mnk with_shared_side(const TilingProblem& problem, Mnk base, Axis axis, const Mnk& cap) {
  along(base, axis) = shared_side(problem, axis, cap);
  return base;
}

// Shares out the axis with more tiles.
Mnk spread_base(const TilingProblem& problem, Mnk base, const Mnk& cap) {
  const Mnk& shape = problem.shape;
  base =
      with_shared_side(problem, base, ceil_div(shape.m, cap.m) < ceil_div(shape.n, cap.n) ? Axis::kN : Axis::kM, cap);
  return {whole_fractals(std::min(shape.m, base.m)), whole_fractals(std::min(shape.n, base.n)), base.k};
}

// Of three caps, the one under which the busiest core loads least.
Mnk least_loading_base(const TilingProblem& problem) {
  constexpr std::array<Mnk, 3> kTransposedCaps{{{64, 64, 512}, {128, 128, 256}, {128, 256, 128}}};
  constexpr std::array<Mnk, 3> kPlainCaps{{{128, 256, 128}, {128, 128, 256}, {64, 512, 64}}};
  const bool is_plain = !is_transposed(problem, Axis::kN);
  std::array<Mnk, 3> bases = is_plain ? kPlainCaps : kTransposedCaps;
  for (Mnk& base : bases) {
    base = is_plain ? with_shared_side(problem, base, Axis::kM, base) : spread_base(problem, base, base);
    base.k = elements_in(problem, Bytes{base.k});
  }
  return std::ranges::min(bases, {}, [&](const Mnk& base) {
    return (base.m + base.n) * ceil_div(tile_count(problem, base.m, base.n), problem.aics);
  });
}

// For operands whose rows are both off 256 B.
Mnk unaligned_base(const TilingProblem& problem) {
  const auto [m, n, k] = problem.shape;
  const std::int64_t cores = problem.aics;
  Mnk base = usual_base(problem);
  if (m >= base.m) {
    base.n = std::min(whole_fractals(ceil_div(n, std::max<std::int64_t>(cores / ceil_div(m, base.m), 1))), base.n);
    base.k = round_down(longest_k_step(problem, 256, base.n), kFractalRows);
  } else {
    base.m = whole_fractals(m);
    base.n = std::max<std::int64_t>(whole_fractals(n / cores), m >= 64 ? 128 : 1024);
    base.n = std::min(base.n, std::max(round_down(accumulators(problem) / base.m, kFractalRows), kFractalRows));
    if (base.n > 256 && (problem.bias || ceil_div(n, base.n) % cores < ceil_div(n, 256) % cores)) base.n = 256;
    base.k = round_down(longest_k_step(problem, base.m, base.n), kFractalRows);
  }
  return base.k > 0 ? base : usual_base(problem);
}

Mnk small_base(const TilingProblem& problem, const Mnk& large) {
  const auto is_aligned = [&](Axis axis) { return is_multiple_of(problem, row_length(problem, axis), 256_B); };
  const bool a_is_aligned = is_aligned(Axis::kM);
  const bool b_is_aligned = is_aligned(Axis::kN);
  const Mnk usual = usual_base(problem);
  if (is_transposed(problem, Axis::kM) && is_transposed(problem, Axis::kN)) {
    const Mnk base = with_shared_side(problem, large, Axis::kN, {large.m, usual.n});
    if (a_is_aligned) return base;
    return b_is_aligned ? unaligned_base(problem) : spread_base(problem, base, usual);
  }
  if (!a_is_aligned && !b_is_aligned) return unaligned_base(problem);
  if (!a_is_aligned) return with_shared_side(problem, large, Axis::kM, {usual.m, large.n});
  if (is_transposed(problem, Axis::kM))
    return b_is_aligned ? large : with_shared_side(problem, large, Axis::kN, {large.m, usual.n});
  const Mnk base = least_loading_base(problem);
  return b_is_aligned ? base : spread_base(problem, {base.m, base.n, usual.k}, usual);
}

Mnk within_l0c(const Mnk& shape, Mnk base) {
  constexpr std::int64_t kMostElements = 32768;
  const auto is_odd_size = [](std::int64_t size) { return is_within(size, 129, 255); };
  if (is_odd_size(shape.m) && base.n > 128) {
    base.n = 128;
  } else if (is_odd_size(shape.n) && base.m > 128) {
    base.m = 128;
  } else if (base.m * base.n > kMostElements) {
    if (is_odd_size(base.m)) base.m = 128;
    if (is_odd_size(base.n)) base.n = 128;
  }
  base.m = std::min(base.m, round_down(kMostElements / base.n, kFractalRows));
  return base;
}

}  // namespace

Mnk base_tile(const TilingProblem& problem) {
  const Mnk large = large_base(problem);
  const auto [m, n, k] = problem.shape;
  const std::int64_t tiles = round_up(m, 128) / large.m * (round_up(n, 256) / large.n);
  if (tiles >= problem.aics && m >= 256 && n >= 256) return large;
  return within_l0c(problem.shape, small_base(problem, large));
}

// Of the blocks that fit, the last in which no more cores than before read one tile of an input at the same time.
std::optional<GridPoint> fitting_l2_block(const TilingProblem& problem, const Mnk& base) {
  const Mnk& shape = problem.shape;
  const Bytes budget = problem.l2_size * 100 / 192;
  if (bytes_touched(problem, shape.m, shape.n) <= budget)
    return GridPoint{ceil_div(shape.m, base.m), ceil_div(shape.n, base.n)};

  const std::int64_t cores = problem.aics;
  const Axis outer = base.n >= base.m ? Axis::kN : Axis::kM;
  const Axis inner = other(outer);
  PerAxis<std::int64_t> most_readers{};
  most_readers.fill(cores == 20 ? 5 : std::min<std::int64_t>(cores, 6));
  if (!problem.rows_run_along_k(inner)) most_readers[inner] = cores == 20 ? 4 : std::min<std::int64_t>(cores, 3);

  std::optional<GridPoint> best;
  PerAxis<std::int64_t> least_readers{{cores, cores}};
  const auto consider = [&](const PerAxis<std::int64_t>& wanted) {
    PerAxis<std::int64_t> tiles{}, readers{};
    for (const Axis axis : kAxes) {
      const std::int64_t all = ceil_div(along(shape, axis), along(base, axis));
      tiles[axis] = ceil_div(all, std::max<std::int64_t>(along(shape, axis) / (along(base, axis) * wanted[axis]), 1));
      const std::int64_t in_last_block = (all - 1) % tiles[axis] + 1;
      readers[axis] = ceil_div(cores, in_last_block);
      if (readers[axis] > std::min(most_readers[axis], least_readers[axis])) return;
    }
    if (bytes_touched(problem, tiles[Axis::kM] * base.m, tiles[Axis::kN] * base.n) > budget) return;
    least_readers = readers;
    best = {tiles[Axis::kM], tiles[Axis::kN]};
  };
  PerAxis<std::int64_t> wanted{};
  for (wanted[outer] = cores; wanted[outer] >= cores / most_readers[outer]; --wanted[outer]) {
    for (wanted[inner] = cores; wanted[inner] >= cores / most_readers[inner]; --wanted[inner]) consider(wanted);
  }
  return best;
}

}  // namespace cubesim::library
