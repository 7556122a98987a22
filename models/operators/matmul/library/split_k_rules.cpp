// A2: the two kernels that hold a panel of one input in L1, and add up C slice by slice of K.
#include <algorithm>

#include "models/operators/matmul/library/choice.h"

namespace cubesim::library {
namespace {

constexpr std::int64_t kVeryLongK = 27392;

// The panel is `tiles` by `step_k` base tiles. The block's length along the other axis is left to be set.
CubeTiling panel_tiling(const TilingProblem& problem, Axis held, std::int64_t tiles = 3, std::int64_t step_k = 3) {
  CubeTiling tiling = single_tiles(problem, {128, 128, elements_in(problem, 256_B)}, step_k, step_k);
  tiling.inputs[held] = {tiles, step_k, tiles * step_k};
  along(tiling.block, held) = tiles * 128;
  tiling.block.k = step_k * tiling.base.k;
  tiling.l0c_buffers = 2;
  tiling.order = held;
  return tiling;
}

// One axis is a single panel, and the other very long.
bool is_one_long_panel(const TilingProblem& problem, Axis held) {
  const auto [m, n, k] = problem.shape;
  const std::int64_t length = along(problem.shape, other(held));
  return is_nd(problem, Axis::kM) && k == 1536 && along(problem.shape, held) == 384 && length >= 49152 &&
         length % 128 == 0 && kAccumulatorBytes * m * n <= problem.l2_size * 65 / 100;
}

bool suits_single_core_split(const TilingProblem& problem, const Choice& plain, bool found_l2_block) {
  const auto [m, n, k] = problem.shape;
  const bool n_is_aligned = is_multiple_of(problem, n, 256_B);
  if (problem.dtype() == DType::kHf32 && !n_is_aligned && m * n < 4 << 20) return false;
  const bool is_large =
      m * k >= std::int64_t{5} * 384 * 384 && n >= 1024 && std::min(m, k) >= 384 && m * n >= problem.aics * 1024 * 384;
  const bool columns_conflict = only_a_is_transposed(problem) && n_is_aligned && k >= 11000 &&
                                ((m % 8192 == 0 && n >= 6144) || (n % 8192 == 0 && m >= 6144));
  const bool rows_conflict = only_b_is_transposed(problem) && k % 16384 == 0 && is_within(m, 1280, 8192) &&
                             is_within(n, 1280, 8192) && is_nd(problem, Axis::kM) && is_nd(problem, Axis::kN) &&
                             is_16_bit(problem) && problem.aics == 24 && !plain.repacks[Axis::kN];
  return k >= kVeryLongK || (!found_l2_block && is_large) || columns_conflict || rows_conflict;
}

// One block for each core, about 3072 columns wide, and narrower if that employs more of them.
Mnk share_of_each_core(const TilingProblem& problem, std::int64_t panel_rows) {
  const Mnk& shape = problem.shape;
  const std::int64_t cores = problem.aics;
  const auto dividing_cores = [&](std::int64_t across) {
    across = std::clamp<std::int64_t>(across, 1, cores);
    while (cores % across != 0) ++across;
    return across;
  };
  const auto share = [&](std::int64_t across) {
    const std::int64_t row_unit = elements_in(problem, is_transposed(problem, Axis::kM) ? 256_B : 32_B);
    return Mnk{std::min(round_up(ceil_div(shape.m, cores / across), std::max(row_unit, kFractalRows)), shape.m),
               std::min(round_up(ceil_div(shape.n, across), elements_in(problem, 256_B)), shape.n), shape.k};
  };
  const auto employed = [&](const Mnk& size) { return tile_count(problem, size.m, size.n); };
  std::int64_t across = dividing_cores(ceil_div(shape.n, 3072));
  const std::int64_t panels = ceil_div(shape.m, panel_rows);
  if (panels * across < cores) across = dividing_cores(cores / panels);
  Mnk best = share(across);
  for (Mnk last = best; across < cores && employed(best) < cores && last.n >= 1024;) {
    across = dividing_cores(across + 1);
    last = share(across);
    if (employed(last) > employed(best)) best = last;
  }
  return best;
}

bool wastes_cores(const TilingProblem& problem, const Mnk& share) {
  const auto [m, n, k] = problem.shape;
  const double used = ratio(Bytes{m * n}, Bytes{share.m * share.n * problem.aics});
  const bool is_narrow = is_multiple_of(problem, n, 256_B) && is_within(n, 896, 2048);
  return share.n < 512 || used < 0.7 || (is_narrow && (share.n <= 640 || used < 0.85));
}

bool is_small_in_fp32(const TilingProblem& problem) {
  return problem.dtype() == DType::kFp32 && std::max(problem.shape.m, problem.shape.n) <= 64 && problem.shape.k >= 6144;
}

bool suits_deterministic_split(const TilingProblem& problem) {
  const auto [m, n, k] = problem.shape;
  const std::int64_t tiles = tile_count(problem, 128, 128);
  if (k >= 384 * problem.aics && tiles < problem.aics / 2 && !only_b_is_transposed(problem)) return true;
  if (only_a_is_transposed(problem) && is_within(k, 1000, 4608) && std::max(m, n) <= 256) return true;
  if (is_small_in_fp32(problem)) return true;
  const auto is_aligned = [&](Axis axis) { return is_multiple_of(problem, row_length(problem, axis), 256_B); };
  const bool reads_slowly = is_32_bit(problem) && !(is_aligned(Axis::kM) && is_aligned(Axis::kN));
  const bool fills_cores = std::min(m, n) > 384 && 5 * tiles > 4 * round_up(tiles, problem.aics);
  return k >= kVeryLongK && !(fills_cores && !is_multiple_of(problem, n, 256_B) && !reads_slowly);
}

Axis held_in_deterministic_split(const TilingProblem& problem) {
  const auto [m, n, k] = problem.shape;
  const bool n_is_easy = is_multiple_of(problem, n, 256_B) || n <= elements_in(problem, 256_B);
  const bool holds_b = m > n && m >= 128 && is_multiple_of(problem, n, 32_B) &&
                       (is_multiple_of(problem, m, 256_B) || !n_is_easy) && (m < 2048 || n != 16);
  return holds_b ? Axis::kN : Axis::kM;
}

}  // namespace

std::optional<Choice> single_core_split_k(const TilingProblem& problem, Choice plain, bool found_l2_block) {
  const auto [m, n, k] = problem.shape;
  const bool is_one_panel = is_one_long_panel(problem, Axis::kM) || is_one_long_panel(problem, Axis::kN);
  if (!is_one_panel && !suits_single_core_split(problem, plain, found_l2_block)) return std::nullopt;
  std::int64_t tiles = 3;
  if (!problem.bias && ceil_div(m, 384) * ceil_div(n, 3072) < problem.aics) tiles = 2;
  if (!problem.bias && std::min(m, n) < 384) tiles = 1;
  const Mnk share = share_of_each_core(problem, tiles * 128);
  const bool is_tall_in_fp32 =
      is_32_bit(problem) && only_b_is_transposed(problem) && n <= 64 && m >= 1920 && k < kLongestRow && k >= kVeryLongK;
  if (!is_one_panel && !is_tall_in_fp32 && wastes_cores(problem, share)) return std::nullopt;
  if (is_one_panel || (is_within(share.m, 257, 384) && (!is_32_bit(problem) || is_multiple_of(problem, n, 256_B))))
    tiles = 3;
  const Axis held = is_one_long_panel(problem, Axis::kN) || is_tall_in_fp32 ? Axis::kN : Axis::kM;
  plain.kernel = LibraryKernel::kSingleCoreSplitK;
  plain.tiling = panel_tiling(problem, held, tiles, tiles == 3 ? 3 : 4);
  along(plain.tiling.block, other(held)) = along(share, other(held));
  plain.tiling.cores = tile_count(problem, share.m, share.n);
  plain.core_share = share;
  plain.bypasses_l2[Axis::kN] = held == Axis::kM && m == tiles * 128 && share.m == m;
  return plain;
}

std::optional<Choice> deterministic_split_k(const TilingProblem& problem, Choice plain) {
  if (!suits_deterministic_split(problem)) return std::nullopt;
  const auto [m, n, k] = problem.shape;
  const Axis held = held_in_deterministic_split(problem);
  CubeTiling& tiling = plain.tiling = panel_tiling(problem, held);

  // A core's panel, what streams past it and its copy of C share its part of 70% of L2.
  const Bytes line = size_of(problem.dtype()) * tiling.block.k;
  const std::int64_t panel = std::min(along(tiling.block, held), along(problem.shape, held));
  const std::int64_t longest =
      (problem.l2_size * 7 / 10 / problem.aics - line * panel).count / (line + kAccumulatorBytes * panel).count;
  const std::int64_t length = along(problem.shape, other(held));
  const std::int64_t parts = ceil_div(length, round_up(std::max<std::int64_t>(longest, 1), 128));
  along(tiling.block, other(held)) = std::min(round_up(ceil_div(length, parts), 128), length);

  tiling.cores = std::min(ceil_div(k, tiling.block.k), problem.aics);
  if (is_small_in_fp32(problem))
    tiling.cores = std::min(tiling.cores, 8 + (k - 6144) / 1024 + ceil_div(m, 16) + ceil_div(n, 16));
  for (const Axis axis : kAxes) {
    if (is_within(row_length(problem, axis), elements_in(problem, 384_B), kLongestRow)) plain.repacks[axis] = false;
  }
  plain.kernel = LibraryKernel::kDeterministicSplitK;
  return plain;
}

}  // namespace cubesim::library
