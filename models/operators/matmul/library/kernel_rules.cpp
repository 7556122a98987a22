// A2: the base kernel's steps, the kernels that keep an input in L1, and which kernel comes first.
#include <algorithm>
#include <bit>

#include "models/blocks/tiling/complete.h"
#include "models/operators/matmul/library/choice.h"

namespace cubesim::library {
namespace {

// A chunk that is short of K gets rows of whole 512 B, or failing that 256 B.
std::int64_t step_of_whole_lines(const TilingProblem& problem, std::int64_t step, std::int64_t base_k) {
  if (step * base_k >= problem.shape.k) return step;
  for (const Bytes line : {512_B, 256_B}) {
    const std::int64_t length = elements_in(problem, line);
    if (step * base_k > length) return length % base_k == 0 ? round_down(step, length / base_k) : step;
  }
  return step;
}

CubeTiling halves_of_l1(const TilingProblem& problem, const Mnk& base) {
  PerAxis<std::int64_t> depth{};
  Bytes used = problem.bias ? 1_KiB : 0_B;
  for (const Axis axis : kAxes) {
    const Bytes tile = l1_tile_bytes(problem, base, axis);
    depth[axis] = problem.buffer_size[Buffer::kL1].count / 2 / tile.count;
    used += tile * depth[axis];
  }
  if (used > problem.buffer_size[Buffer::kL1]) depth[base.m <= base.n ? Axis::kM : Axis::kN] /= 2;
  const auto step = [&](Axis axis) {
    return step_of_whole_lines(problem, std::max<std::int64_t>(depth[axis] / 2, 1), base.k);
  };
  const std::int64_t shorter = std::min(step(Axis::kM), step(Axis::kN));
  return single_tiles(problem, base, round_down(step(Axis::kM), shorter), round_down(step(Axis::kN), shorter));
}

bool is_full_size_on_24_cores(const TilingProblem& problem, const Mnk& base) {
  return problem.aics == 24 && base.m * base.n == 32768 && base.k == elements_in(problem, 128_B);
}

// Lower tiles fill the last round, or even out the rows.
std::int64_t balanced_height(const TilingProblem& problem, const Mnk& base) {
  const auto [m, n, k] = problem.shape;
  if (!is_full_size_on_24_cores(problem, base) || is_transposed(problem, Axis::kM)) return base.m;
  const std::int64_t tiles = tile_count(problem, base.m, base.n);
  if (tiles < 4 * problem.aics) return whole_fractals(ceil_div(m, round_up(tiles, problem.aics) / ceil_div(n, base.n)));
  return is_within(m, 129, 672) ? whole_fractals(ceil_div(m, ceil_div(m, base.m))) : base.m;
}

bool prefers_short_chunks(const TilingProblem& problem, const Choice& choice) {
  const auto [m, n, k] = problem.shape;
  const bool is_round = m % 256 == 0 && n % 256 == 0 && k % 256 == 0 && std::min(m, n) >= 768 &&
                        !std::has_single_bit(static_cast<std::uint64_t>(k));
  const bool is_listed = (is_within(m, 10368, 18000) && is_within(n, 1280, 5120) && is_within(k, 1280, 5120)) ||
                         (is_within(m, 1280, 5120) && is_within(n, 1280, 5120) && is_within(k, 13788, 19304)) ||
                         (is_within(m, 320000, 380000) && is_within(n, 960, 3500) && is_within(k, 1280, 3328));
  return is_full_size_on_24_cores(problem, choice.tiling.base) && is_16_bit(problem) &&
         size_of(problem.c.dtype) == 2_B && !choice.repacks[Axis::kM] && !choice.repacks[Axis::kN] && m % 16384 != 0 &&
         n % 16384 != 0 && m * n > 32768 * problem.aics && (is_round || is_listed);
}

Choice plain_choice(const TilingProblem& problem) {
  Choice choice{.dealing = {.snakes = true}, .repacks = operands_to_repack(problem)};
  const TilingProblem seen = as_repacked(problem, choice.repacks);
  TilingProblem one_product = problem;
  one_product.aics = ceil_div(problem.aics, problem.batch);
  Mnk base = base_tile(one_product);
  if (problem.bias) base.n = std::min<std::int64_t>(base.n, 256);
  choice.tiling = halves_of_l1(seen, in_whole_fractals(seen, base));
  while (const std::optional<Buffer> buffer = overflowed_buffer(choice.tiling, seen)) {
    base = smaller_base(seen, choice.tiling.base, *buffer);
    if (base == choice.tiling.base) break;
    choice.tiling = halves_of_l1(seen, base);
  }
  CubeTiling& tiling = choice.tiling;
  tiling.block.m = tiling.base.m = round_up(balanced_height(one_product, tiling.base), seen.base_granule().m);
  return choice;
}

std::optional<Choice> unaligned_output(const TilingProblem& problem, Choice choice) {
  const auto [m, n, k] = problem.shape;
  const std::int64_t c0 = c0_of(problem.dtype());
  const std::int64_t per_256_bytes = 256 / size_of(problem.c.dtype).count;
  if (n >= 256 || k > 256 || m < 512 * problem.aics || n % per_256_bytes == 0 || per_256_bytes % n == 0 ||
      (n < c0 && k < c0) || problem.c.format == Format::kNz)
    return std::nullopt;
  if (size_of(problem.c.dtype) == 2_B) {
    const bool a_is_easy = is_multiple_of(problem, k, 256_B) || k < elements_in(problem, 256_B);
    if (!a_is_easy || is_transposed(problem, Axis::kM)) return std::nullopt;
    choice.repacks[Axis::kM] = false;
  }
  choice.repacks[Axis::kN] = false;
  Mnk base{.n = whole_fractals(n)};
  const std::int64_t rows_in_ub = (problem.buffer_size[Buffer::kUb].count - 1) / 256 / size_of(problem.c.dtype).count;
  base.m = round_down(std::min(accumulators(problem) / base.n, rows_in_ub), 128);
  if (base.m == 0) return std::nullopt;
  base.k = round_down(longest_k_step(problem, base.m, base.n), kFractalRows);
  if (base.k == 0) return std::nullopt;
  const std::int64_t steps = ceil_div(k, base.k);
  const std::int64_t depth = std::min((elements_in(problem, Buffer::kL1) / base.k - steps * base.n) / base.m, steps);
  choice.tiling = single_tiles(problem, base, 4, steps);
  if (depth < 8) choice.tiling.inputs[Axis::kM] = {1, depth, depth};
  make_resident(problem, choice, Axis::kN);
  choice.kernel = LibraryKernel::kUnalignedOutput;
  return choice;
}

std::optional<Choice> a_in_l1(const TilingProblem& problem, Choice choice) {
  const auto [m, n, k] = problem.shape;
  const bool splits_k = problem.dtype() == DType::kFp32 && m >= 8 && n <= 64 && k >= 6144;
  if (!is_32_bit(problem) || !only_b_is_transposed(problem) || splits_k || m > 16 ||
      !is_within(n, 17, 16 * problem.aics) || k < 4096 || !is_multiple_of(problem, k, 512_B))
    return std::nullopt;
  choice.tiling = single_tiles(problem, {16, 16, 256}, 1, 1);
  make_resident(problem, choice, Axis::kM);
  return choice;
}

std::optional<Choice> b_in_l1(const TilingProblem& problem, Choice choice) {
  const auto [m, n, k] = problem.shape;
  const bool b_is_easy = is_handy_row(n) && !choice.repacks[Axis::kN] &&
                         (!is_transposed(problem, Axis::kN) || is_handy_row((size_of(problem.dtype()) * k).count));
  const bool a_is_narrow = is_32_bit(problem) && row_count(problem, Axis::kM) >= 72368 &&
                           is_within(row_length(problem, Axis::kM), 2, c0_of(problem.dtype()));
  if (k > 256 || m <= 16 * std::max(k, n) || !(b_is_easy || a_is_narrow)) return std::nullopt;
  Mnk base = choice.tiling.base;
  base.n = std::min(base.n, whole_fractals(n));
  for (; base.m >= kFractalRows; base.m = round_down(base.m / 2, kFractalRows)) {
    choice.tiling = single_tiles(problem, base, ceil_div(k, base.k), 1);
    choice.tiling.block.m = 2 * base.m;
    make_resident(problem, choice, Axis::kN);
    if (can_run(problem, choice)) return choice;
  }
  return std::nullopt;
}

}  // namespace

Choice choose_among_l2_kernels(const TilingProblem& problem, bool has_strips) {
  Choice plain = plain_choice(problem);
  const Mnk& base = plain.tiling.base;
  const std::optional<GridPoint> l2_block = fitting_l2_block(problem, base);
  if (problem.batch == 1 && (is_nd(problem, Axis::kM) || is_nd(problem, Axis::kN))) {
    for (const std::optional<Choice>& choice :
         {unaligned_output(problem, plain), a_in_l1(problem, plain),
          has_strips ? a_in_strips(problem, plain) : std::nullopt, b_in_l1(problem, plain),
          single_core_split_k(problem, plain, l2_block.has_value()), deterministic_split_k(problem, plain)}) {
      if (choice && can_run(problem, *choice)) return *choice;
    }
    plain.l2_block = {4, std::max<std::int64_t>(problem.aics / 4, 1)};
  }
  if (l2_block || !plain.l2_block)
    plain.l2_block = l2_block.value_or(GridPoint{ceil_div(problem.shape.m, base.m), ceil_div(problem.shape.n, base.n)});
  if (prefers_short_chunks(problem, plain)) {
    for (InputTiling& input : plain.tiling.inputs) {
      if (input.step_k == 8) input = {1, 4, 8};
    }
  }
  return plain;
}

}  // namespace cubesim::library
