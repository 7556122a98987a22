#include "models/operators/matmul/library/window_base.h"

#include <algorithm>
#include <cmath>

namespace cubesim::library {
namespace {

// What the tiler assumes that a core gets, in bytes for each cycle. They steer its choice, and time nothing.
constexpr double kAssumedHbmRate = 31;
constexpr double kAssumedL2Rate = 100;

double as_real(std::int64_t count) { return static_cast<double>(count); }

double loads_per_product(std::int64_t m, std::int64_t n) { return 1 / as_real(m) + 1 / as_real(n); }

// A tile with fewer loads per product than this is taken to be bound by the cube.
double cube_bound_edge(const TilingProblem& problem) {
  const auto [m, n, k] = problem.shape;
  const double operations_per_cycle = problem.dtype() == DType::kFp32 ? 512 : 8192;
  const double overflow =
      std::max(ratio(width_of(problem.dtype()) * problem.batch * (m + n) * k, problem.l2_size), 1.0);
  const double l2_gain = kAssumedL2Rate / kAssumedHbmRate;
  return kAssumedL2Rate / operations_per_cycle + overflow * (1 - l2_gain) * loads_per_product(m, n) -
         (1 + l2_gain) / as_real(k);
}

// The useful share of all rounds' area, with the last round split.
double balance_of(const TilingProblem& problem, std::int64_t m, std::int64_t n) {
  const Mnk& shape = problem.shape;
  const std::int64_t tiles = problem.batch * tile_count(problem, m, n);
  const std::int64_t full_rounds = (tiles - 1) / problem.aics;
  const std::int64_t parts = problem.aics / (tiles - problem.aics * full_rounds);
  const std::int64_t area = (shape.m <= kFractalRows ? shape.m : m) * (shape.n <= kFractalRows ? shape.n : n);
  double last_round = 1;
  if (full_rounds > 0 && area / parts >= 4096 && problem.batch == 1) {
    const auto side = static_cast<std::int64_t>(std::sqrt(as_real(parts)));
    last_round = 1 / as_real(round_down(parts, side));
  }
  return as_real(problem.batch * shape.m * shape.n) / as_real(problem.aics * area) /
         (as_real(full_rounds) + last_round);
}

std::int64_t side_unit(const TilingProblem& problem, Axis axis, bool is_memory_bound) {
  const auto [m, n, k] = problem.shape;
  const bool is_fixpipe_bound = as_real(k) * loads_per_product(m, n) < kAssumedHbmRate / kAssumedL2Rate;
  if (axis == Axis::kN && is_fixpipe_bound) return elements_in(problem, 256_B);
  return problem.rows_run_along_k(axis) ? kFractalRows : elements_in(problem, is_memory_bound ? 128_B : 64_B);
}

std::int64_t longest_side(const TilingProblem& problem, Axis axis, std::int64_t unit, bool is_memory_bound) {
  const std::int64_t k = whole_fractals(problem.shape.k);
  const std::int64_t least_step = is_memory_bound ? kFractalRows : elements_in(problem, 128_B);
  const std::int64_t least_chunk = only_a_is_transposed(problem)
                                       ? kFractalRows
                                       : elements_in(problem, is_memory_bound && problem.batch == 1 ? 256_B : 512_B);
  std::int64_t most =
      std::min({elements_in(problem, Buffer::kL0A) / 2 / std::min(least_step, k), accumulators(problem) / kFractalRows,
                elements_in(problem, Buffer::kL1) / 4 / std::min(least_chunk, k)});
  if (axis == Axis::kN && problem.bias)
    most = std::min(most, problem.buffer_size[Buffer::kBiasTable].count / 2 / kAccumulatorBytes.count);
  const std::int64_t length = along(problem.shape, axis);
  return std::min(round_up(length, length < unit ? kFractalRows : unit), round_down(most, unit));
}

std::int64_t window_k_step(const TilingProblem& problem, std::int64_t m, std::int64_t n) {
  const std::int64_t most = longest_k_step(problem, m, n);
  if (whole_fractals(problem.shape.k) <= most) return whole_fractals(problem.shape.k);
  if (only_a_is_transposed(problem)) return round_down(most, kFractalRows);
  std::int64_t unit = elements_in(problem, 256_B);
  while (unit > most && unit > 1) unit /= 2;
  return round_down(most, unit);
}

}  // namespace

// Among the tiles that fit, the least loads for its balance. Once one is bound by the cube, balance alone decides.
WindowBase window_base(const TilingProblem& problem) {
  const Mnk& shape = problem.shape;
  const auto widest_beside = [&](std::int64_t m, std::int64_t most, std::int64_t unit) {
    return std::min(most, round_down(accumulators(problem) / m, unit));
  };
  const auto squarest = [&](std::int64_t most_m, std::int64_t most_n, std::int64_t unit) {
    const std::int64_t m = std::clamp<std::int64_t>(most_m, kFractalRows, 256);
    return Mnk{m, std::max(widest_beside(m, most_n, unit), kFractalRows)};
  };
  const Mnk ideal = squarest(whole_fractals(shape.m), whole_fractals(shape.n), kFractalRows);
  const bool is_memory_bound = loads_per_product(ideal.m, ideal.n) > cube_bound_edge(problem);
  const std::int64_t unit_m = side_unit(problem, Axis::kM, is_memory_bound);
  const std::int64_t unit_n = side_unit(problem, Axis::kN, is_memory_bound);
  const std::int64_t most_m = longest_side(problem, Axis::kM, unit_m, is_memory_bound);
  const std::int64_t most_n = longest_side(problem, Axis::kN, unit_n, is_memory_bound);

  Mnk best = squarest(most_m, most_n, unit_n);
  double edge = 0.85 * cube_bound_edge(problem);
  double best_loads = loads_per_product(best.m, best.n);
  double best_balance = balance_of(problem, best.m, best.n);
  for (std::int64_t m = most_m; m > 0; m -= unit_m) {
    for (std::int64_t n = widest_beside(m, most_n, unit_n); n > 0; n -= unit_n) {
      const double loads = loads_per_product(m, n);
      const double balance = balance_of(problem, m, n);
      const bool is_needless = best_balance >= 0.9 && loads > best_loads && loads > edge && edge > 0;
      const bool is_too_small = problem.dtype() == DType::kFp32 && loads < edge && std::min(m, n) < 64 &&
                                tile_count(problem, m, n) > problem.aics;
      const double gain = best_loads / best_balance - loads / balance;
      const bool is_more_even = balance > best_balance;
      if (is_needless || is_too_small || !(gain > 0 || (is_more_even && (loads <= edge || gain > -1e-9)))) continue;
      if (is_more_even) edge = std::min(edge, loads);
      best = {m, n};
      best_loads = loads;
      best_balance = balance;
    }
  }
  best = {std::min(best.m, whole_fractals(shape.m)), std::min(best.n, whole_fractals(shape.n))};
  best.k = window_k_step(problem, best.m, best.n);
  return {best, best_loads <= edge};
}

}  // namespace cubesim::library
