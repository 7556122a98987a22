// The 950: stream-K first, and otherwise the sliding window, with an input in L1 or the AIVs writing C where that
// helps.
#include <algorithm>

#include "models/blocks/tiling/complete.h"
#include "models/operators/matmul/library/window_base.h"

namespace cubesim::library {
namespace {

constexpr std::int64_t kLongestStep = 4;
constexpr Bytes kAmpleChunk = 48_KiB;

Bytes l1_beside_bias(const TilingProblem& problem, const Mnk& base) {
  return problem.buffer_size[Buffer::kL1] - kAccumulatorBytes * (problem.bias ? 2 * base.n : 0) -
         problem.scales_in_l1[Axis::kM] * base.m - problem.scales_in_l1[Axis::kN] * base.n;
}

std::int64_t longest_shared_step(const TilingProblem& problem, const Mnk& base) {
  const Bytes tiles = l1_tile_bytes(problem, base, Axis::kM) + l1_tile_bytes(problem, base, Axis::kN);
  return std::clamp<std::int64_t>(l1_beside_bias(problem, base).count / 2 / tiles.count, 1, kLongestStep);
}

// The step grows until a chunk is ample, and on to rows of whole 512 B.
std::int64_t ample_step(const TilingProblem& problem, const Mnk& base) {
  const Bytes tile = std::max(l1_tile_bytes(problem, base, Axis::kM), l1_tile_bytes(problem, base, Axis::kN));
  const std::int64_t unit = only_a_is_transposed(problem) ? kFractalRows : elements_in(problem, 512_B);
  const std::int64_t most = std::min({ceil_div(problem.shape.k, base.k), longest_shared_step(problem, base),
                                      problem.buffer_size[Buffer::kL1].count / 4 / tile.count});
  std::int64_t best = 1;
  for (std::int64_t step = 2; step <= most; ++step) {
    const bool is_small = tile * best < kAmpleChunk;
    const bool is_aligned = best * base.k % unit == 0;
    if (is_aligned ? is_small && step * base.k % unit == 0 : is_small || is_multiple_of(problem, step * base.k, 256_B))
      best = step;
  }
  return best;
}

void double_l0c_if_it_fits(const TilingProblem& problem, CubeTiling& tiling) {
  tiling.l0c_buffers = 2 * tiling.base.m * tiling.base.n <= accumulators(problem) ? 2 : 1;
}

std::optional<Choice> stream_k(const TilingProblem& problem) {
  const auto [m, n, k] = problem.shape;
  const std::int64_t cores = problem.aics;
  const std::int64_t side = problem.dtype() == DType::kFp32 ? 32 : 256;
  const bool cuts_all = tile_count(problem, side, side) <= cores / 2 &&
                        round_up(k, 256) >= elements_in(problem, std::max(8_KiB, 256_B * cores));
  const bool cuts_last_round = m % 256 == 0 && n % 256 == 0 && tile_count(problem, 256, 256) > cores &&
                               is_within(tile_count(problem, 256, 256) % cores, 1, cores / 2) &&
                               k >= elements_in(problem, std::max(8_KiB, 128_B * cores));
  if (problem.batch > 1 || !is_nd(problem, Axis::kM) || !(cuts_all || cuts_last_round)) return std::nullopt;

  const auto even_side = [&](std::int64_t length) {
    const std::int64_t tiles = ceil_div(length, 256);
    return whole_fractals(ceil_div(length, cuts_all && tiles > cores / 3 ? cores / 2 : tiles));
  };
  Mnk base = in_whole_fractals(problem, {even_side(m), even_side(n), 1});
  Choice choice{.kernel = LibraryKernel::kStreamK, .dealing = {.slides_window = true}};
  const std::int64_t slices = cores / (tile_count(problem, base.m, base.n) % cores);
  choice.k_slice = round_up(ceil_div(k, slices), problem.nz_granule().k);
  const std::int64_t unit = only_a_is_transposed(problem) ? kFractalRows : elements_in(problem, 128_B);
  base.k = std::min(choice.k_slice, round_down(longest_k_step(problem, base.m, base.n), unit));
  base = in_whole_fractals(problem, base);
  const std::int64_t step = ample_step(problem, base);
  choice.tiling = single_tiles(problem, base, step, step);
  if (cuts_all) choice.tiling.block.k = choice.k_slice;
  return choice;
}

Choice sliding_window(const TilingProblem& problem, Mnk base) {
  Choice choice{.kernel = LibraryKernel::kSlidingWindow, .dealing = {.slides_window = true}};
  base = in_whole_fractals(problem, base);
  while (true) {
    const std::int64_t step = longest_shared_step(problem, base);
    choice.tiling = single_tiles(problem, base, step, step);
    const std::optional<Buffer> buffer = overflowed_buffer(choice.tiling, problem);
    if (!buffer || smaller_base(problem, base, *buffer) == base) break;
    base = smaller_base(problem, base, *buffer);
  }
  double_l0c_if_it_fits(problem, choice.tiling);
  return choice;
}

// The other input streams past it, through four stages of L1 if they fit.
std::optional<Choice> with_input_in_l1(const TilingProblem& problem, Choice choice, Axis resident) {
  const Mnk& shape = problem.shape;
  const Axis streamed = other(resident);
  Mnk base = choice.tiling.base;
  const Bytes whole = width_of(problem.dtype()) * whole_fractals(along(shape, resident)) * whole_fractals(shape.k);
  const Bytes room = l1_beside_bias(problem, base) - whole;
  if (ceil_div(along(shape, streamed), along(base, streamed)) <= problem.aics ||
      room < problem.buffer_size[Buffer::kL1] / 4 || (resident == Axis::kM && shape.k <= 128 && shape.m > base.m))
    return std::nullopt;

  std::int64_t& side = along(base, streamed);
  const std::int64_t per_slot = elements_in(problem, room) / 2;
  side = std::min({side, round_down(std::min(per_slot / base.k, accumulators(problem) / 2 / along(base, resident)), 16),
                   whole_fractals(ceil_div(along(shape, streamed), problem.aics))});
  const bool along_k = problem.rows_run_along_k(streamed);
  if (!along_k && side > elements_in(problem, 128_B)) side = round_down(side, elements_in(problem, 128_B));
  if (side == 0) return std::nullopt;
  const std::int64_t fitting = per_slot / (side * base.k);
  const std::int64_t most = std::min({ceil_div(shape.k, base.k), fitting, kLongestStep});
  if (along_k && most == fitting && most * base.k % 256 != 0 &&
      2 * base.k <= longest_k_step(problem, along(base, resident), kFractalRows)) {
    base.k *= 2;
    side = std::min(side, round_down(elements_in(problem, Buffer::kL0B) / 2 / base.k, kFractalRows));
    if (side == 0) return std::nullopt;
  }
  std::int64_t step = 1;
  while (step < most && (l1_tile_bytes(problem, base, streamed) * step < kAmpleChunk ||
                         (along_k && !is_multiple_of(problem, step * base.k, 256_B))))
    ++step;

  choice.tiling = single_tiles(problem, base, step, step);
  make_resident(problem, choice, resident);
  double_l0c_if_it_fits(problem, choice.tiling);
  for (const std::int64_t stages : {4, 2}) {
    choice.tiling.inputs[streamed].depth = stages * step;
    if (can_run(problem, choice)) return choice;
  }
  return std::nullopt;
}

bool is_bound_by_unaligned_rows_of_c(const TilingProblem& problem, const Mnk& base) {
  const auto [m, n, k] = problem.shape;
  const Bytes row = size_of(problem.c.dtype) * n;
  return k <= 256 && m >= 256 && tile_count(problem, base.m, base.n) > problem.aics && row > 256_B &&
         row.count % 128 != 0 && problem.c.format == Format::kNd;
}

Choice window_kernel(const TilingProblem& problem, bool has_path_to_ub) {
  const WindowBase chosen = window_base(problem);
  Choice choice = sliding_window(problem, chosen.base);
  if (problem.batch > 1) return choice;
  const Mnk base = choice.tiling.base;
  const bool aivs_write_c = has_path_to_ub && is_bound_by_unaligned_rows_of_c(problem, base);
  for (const Axis axis : kAxes) {
    if (chosen.is_cube_bound || choice.resident_input || aivs_write_c) continue;
    choice = with_input_in_l1(problem, choice, axis).value_or(choice);
  }
  CubeTiling& tiling = choice.tiling;
  const Bytes half_tile = size_of(problem.c.dtype) * round_up(tiling.base.n, 32) * (tiling.base.m / 2);
  if (aivs_write_c && half_tile <= problem.buffer_size[Buffer::kUb]) choice.kernel = LibraryKernel::kUnalignedOutput;
  const std::int64_t blocks = blocks_per_round(problem, tiling.block);
  if (blocks > problem.aics)
    choice.dealing.tail_parts = tail_parts(problem, tiling.block, problem.aics, choice.resident_input);
  tiling.cores = std::min(blocks, problem.aics);
  return choice;
}

// Where the product is larger than L2, an input that is read only once stays out of it.
bool is_read_past_l2(const TilingProblem& problem, const Choice& choice, Axis axis) {
  const CubeTiling& tiling = choice.tiling;
  const GridPoint parts = choice.dealing.tail_parts;
  const std::int64_t chunk_row =
      problem.rows_run_along_k(axis) ? tiling.base.k * tiling.inputs[axis].step_k : along(tiling.base, axis);
  return bytes_touched(problem, problem.shape.m, problem.shape.n) * problem.batch >= problem.l2_size &&
         along(tiling.base, other(axis)) >= along(problem.shape, other(axis)) &&
         (axis == Axis::kM ? parts.n : parts.m) == 1 && is_multiple_of(problem, row_length(problem, axis), 128_B) &&
         is_multiple_of(problem, chunk_row, 128_B);
}

Choice with_bypasses(const TilingProblem& problem, Choice choice) {
  for (const Axis axis : kAxes) choice.bypasses_l2[axis] = is_read_past_l2(problem, choice, axis);
  return choice;
}

}  // namespace

Choice choose_among_window_kernels(const TilingProblem& problem, bool has_path_to_ub) {
  const std::optional<Choice> streaming = stream_k(problem);
  return with_bypasses(problem,
                       streaming && can_run(problem, *streaming) ? *streaming : window_kernel(problem, has_path_to_ub));
}

Choice choose_window_without_aivs(const TilingProblem& problem) {
  return with_bypasses(problem, window_kernel(problem, false));
}

}  // namespace cubesim::library
