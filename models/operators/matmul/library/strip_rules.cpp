// A2, few rows and large weights: a strip of A lies in L1, and each core's columns of B stream past it.
#include <algorithm>
#include <tuple>

#include "models/operators/matmul/library/choice.h"

namespace cubesim::library {
namespace {

// 2 if the rows of a transposed B's chunks are whole 512 B, and 1 if whole 256 B.
int chunk_alignment(const TilingProblem& problem, std::int64_t chunk_k) {
  if (!is_transposed(problem, Axis::kN) || !is_multiple_of(problem, chunk_k, 256_B)) return 0;
  return is_multiple_of(problem, chunk_k, 512_B) ? 2 : 1;
}

// Aligned chunks of B, then the fewest strips, then the longest chunks.
std::optional<CubeTiling> strip_tiling(const TilingProblem& problem, const Mnk& base) {
  const auto [m, n, k] = problem.shape;
  const std::int64_t room = elements_in(problem, problem.buffer_size[Buffer::kL1] - 8_B * (problem.bias ? base.n : 0));
  const std::int64_t cores = std::min(ceil_div(n, base.n), problem.aics);
  std::optional<CubeTiling> best;
  std::tuple<int, std::int64_t> best_merit;
  for (std::int64_t step_b = 1;; ++step_b) {
    const std::int64_t step_a =
        round_down(std::min((room / base.k - 2 * step_b * base.n) / base.m, k / base.k), step_b);
    if (step_a <= 0) return best;
    const std::tuple merit{chunk_alignment(problem, step_b * base.k), -ceil_div(k, step_a * base.k)};
    if (best && merit < best_merit) continue;
    best_merit = merit;
    best = CubeTiling{cores,
                      {m, base.n * ceil_div(ceil_div(n, base.n), cores), step_a * base.k},
                      base,
                      {{InputTiling{1, step_a, step_a}, InputTiling{1, step_b, 2 * step_b}}}};
  }
}

auto strip_merit(const TilingProblem& problem, const CubeTiling& tiling) {
  const Mnk& base = tiling.base;
  const std::int64_t busier = ceil_div(problem.shape.n, base.n) % tiling.cores;
  const bool is_plain = !is_transposed(problem, Axis::kN);
  const auto mmads = [&](std::int64_t n, std::int64_t k) {
    return static_cast<double>(ceil_div(tiling.block.n, n) * ceil_div(problem.shape.k, k));
  };
  const double against_usual = mmads(base.n, base.k) / mmads(256, 128);
  return std::tuple{busier == 0 || 2 * busier >= tiling.cores,
                    is_plain && busier == 0,
                    tiling.cores,
                    is_plain ? -busier : chunk_alignment(problem, tiling.inputs[Axis::kN].step_k * base.k),
                    against_usual <= 1 ? against_usual : -against_usual,
                    base.n,
                    base.k};
}

}  // namespace

std::optional<Choice> a_in_strips(const TilingProblem& problem, Choice plain) {
  const auto [m, n, k] = problem.shape;
  if (!is_16_bit(problem) || !is_nd(problem, Axis::kM) || !is_nd(problem, Axis::kN) ||
      is_transposed(problem, Axis::kM) || m > 256 || n % 128 != 0 || k % 128 != 0 || !is_within(n, 6144, kLongestRow) ||
      !is_within(k, 6144, kLongestRow) || (n >= 16384 && !is_within(k, 9216, 20480)))
    return std::nullopt;
  std::int64_t widest = std::min<std::int64_t>(accumulators(problem) / whole_fractals(m), problem.bias ? 256 : 512);
  if (is_transposed(problem, Axis::kN) && k > n) widest = std::min<std::int64_t>(widest, 128);
  std::optional<CubeTiling> best;
  for (Mnk base{whole_fractals(m), 128}; base.n <= widest; base.n += 128) {
    for (base.k = 32; base.k <= std::min<std::int64_t>(longest_k_step(problem, base.m, base.n), 256); base.k += 32) {
      const std::optional<CubeTiling> tiling = strip_tiling(problem, base);
      if (tiling && (!best || strip_merit(problem, *tiling) > strip_merit(problem, *best))) best = tiling;
    }
  }
  if (!best) return std::nullopt;
  plain.kernel = LibraryKernel::kAInStrips;
  plain.tiling = *best;
  plain.bypasses_l2 = {{true, true}};
  return plain;
}

}  // namespace cubesim::library
