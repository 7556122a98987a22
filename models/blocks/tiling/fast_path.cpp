#include "models/blocks/tiling/fast_path.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace cubesim {
namespace {

constexpr std::int64_t kDefaultBaseM = 128;
constexpr std::int64_t kDefaultBaseN = 256;
constexpr std::int64_t kLargeElementsPerCore = 26214;  // 80% of a 128x256 tile.
constexpr Bytes kRowUnit = 256_B;
constexpr Bytes kReservedL1 = 256_B;

struct AxisCut {
  std::int64_t size = 0;
  bool rounding_refused = false;
};

// Rounds the parts up to whole units of a stored row, unless that would leave a core idle.
AxisCut cut_axis(std::int64_t length, std::int64_t parts, bool round, std::int64_t unit) {
  const std::int64_t size = ceil_div(length, parts);
  if (!round) return {size};
  const std::int64_t rounded = round_up(size, unit);
  if (parts > 1 && rounded >= ceil_div(length, parts - 1)) return {size, rounded != size};
  return {rounded};
}

std::int64_t row_unit_elements(const TilingProblem& problem) { return width_of(problem.dtype()).count_in(kRowUnit); }

struct CoreGrid {
  Mnk parts;
  double area = 0;            // Of one block.
  PerAxis<double> traffic{};  // Elements of each input that a block loads, per unit of K.
  PerAxis<bool> rounding_refused{};
};

CoreGrid core_grid(const TilingProblem& problem, const Mnk& parts, bool round_any_length) {
  const std::int64_t unit = row_unit_elements(problem);
  const Mnk base = default_base(problem);
  CoreGrid grid{.parts = parts};
  Mnk block;
  for (const Axis axis : kAxes) {
    const std::int64_t length = along(problem.shape, axis);
    const bool round = !problem.rows_run_along_k(axis) && (round_any_length || length % unit == 0);
    const AxisCut cut = cut_axis(length, along(parts, axis), round, unit);
    along(block, axis) = cut.size;
    grid.rounding_refused[axis] = cut.rounding_refused;
  }
  grid.area = static_cast<double>(block.m * block.n);
  for (const Axis axis : kAxes) {
    const std::int64_t passes = ceil_div(along(block, other(axis)), along(base, other(axis)));
    grid.traffic[axis] = static_cast<double>(along(block, axis) * passes);
  }
  return grid;
}

double grid_intensity(const TilingProblem& problem, const CoreGrid& grid) {
  const double penalty = grid.rounding_refused[Axis::kM] || grid.rounding_refused[Axis::kN] ? 2 : 1;
  const double bytes =
      static_cast<double>(width_of(problem.dtype()).bits) / 8 * (grid.traffic[Axis::kM] + grid.traffic[Axis::kN]);
  return grid.area / static_cast<double>(kFractalRows * kFractalRows * c0_of(problem.dtype())) / (bytes * penalty);
}

bool is_better_large_grid(const TilingProblem& problem, const CoreGrid& grid, const CoreGrid& best) {
  const double gain = grid_intensity(problem, grid) - grid_intensity(problem, best);
  if (std::abs(gain) > 1e-4) return gain > 0;
  if (std::abs(grid.area - best.area) > 0.01 * best.area) return grid.area < best.area;
  const Mnk base = default_base(problem);
  const auto rank = [&](const Mnk& parts) { return std::tuple(parts.m * base.m + parts.n * base.n, parts.m); };
  return rank(grid.parts) < rank(best.parts);
}

Mnk large_grid(const TilingProblem& problem, std::int64_t callers) {
  CoreGrid best = core_grid(problem, {1, callers}, false);
  for (std::int64_t along_m = 2; along_m <= callers; ++along_m) {
    if (callers % along_m != 0) continue;
    const CoreGrid grid = core_grid(problem, {along_m, callers / along_m}, false);
    if (is_better_large_grid(problem, grid, best)) best = grid;
  }
  return best.parts;
}

// The grid of least traffic; within 5% of that, the one with the fewest cores.
Mnk small_grid(const TilingProblem& problem, std::int64_t callers) {
  const Mnk& shape = problem.shape;
  if (shape.m <= kDefaultBaseM && shape.n >= kDefaultBaseM * callers) return {1, callers};
  if (shape.n <= kDefaultBaseN && shape.m >= kDefaultBaseM * callers) return {callers, 1};
  struct Choice {
    Mnk parts;
    double traffic = 0;
  };
  std::vector<Choice> choices;
  for (std::int64_t m = 1; m <= std::min(callers, ceil_div(shape.m, kFractalRows)); ++m) {
    for (std::int64_t n = 1; n <= std::min(callers / m, ceil_div(shape.n, kFractalRows)); ++n) {
      const CoreGrid grid = core_grid(problem, {m, n}, true);
      double traffic = 0;
      for (const Axis axis : kAxes) traffic += grid.traffic[axis] * (grid.rounding_refused[axis] ? 4 : 1);
      choices.push_back({grid.parts, traffic});
    }
  }
  const double least = std::ranges::min(choices, {}, &Choice::traffic).traffic;
  const auto rank = [&](const Choice& choice) {
    return std::tuple(choice.traffic > 1.05 * least, choice.parts.m * choice.parts.n, choice.traffic);
  };
  return std::ranges::min(choices, {}, rank).parts;
}

Mnk block_of_grid(const TilingProblem& problem, const Mnk& parts) {
  const auto cut = [&](Axis axis, bool round) {
    const std::int64_t length = round_up(along(problem.shape, axis), kFractalRows);
    return cut_axis(length, along(parts, axis), round && along(parts, axis) > 1, row_unit_elements(problem)).size;
  };
  Mnk block{cut(Axis::kM, !problem.rows_run_along_k(Axis::kM)), cut(Axis::kN, !problem.rows_run_along_k(Axis::kN)),
            problem.shape.k};
  const Bytes output = size_of(problem.c.dtype) * block.m * block.n;
  const Bytes input = width_of(problem.dtype()) * (block.m + block.n) * block.k;
  if (output * 2 > input) block.n = cut(Axis::kN, true);
  return block;
}

// Lowers a step that does not cover K until a chunk's rows are whole 512 B units, or 256 B units if they are short.
std::int64_t row_aligned_step(std::int64_t step, Bytes step_row, std::int64_t k_steps) {
  if (step >= k_steps) return step;
  const std::int64_t unit = step_row * step > kRowUnit * 2 ? kRowUnit.count * 2 : kRowUnit.count;
  if (unit % step_row.count != 0) return step;
  const std::int64_t steps_per_unit = unit / step_row.count;
  return step < steps_per_unit ? step : step - step % steps_per_unit;
}

Mnk small_base(const TilingProblem& problem, const Mnk& block) {
  const Mnk granule = problem.base_granule();
  const std::int64_t m = std::min(kDefaultBaseM, round_up(block.m, granule.m));
  const std::int64_t n = std::min(kDefaultBaseN, round_up(block.n, granule.n));
  return {m, n, filling_base_k(problem, m, n, block.k)};
}

}  // namespace

Mnk default_base(const TilingProblem& problem) {
  const std::int64_t k = width_of(problem.dtype()).count_in(128_B);
  if (problem.buffer_size[Buffer::kL0C] >= 256_KiB) return {kDefaultBaseN, kDefaultBaseN, k};
  if (problem.inputs[Axis::kM].transpose && problem.inputs[Axis::kN].transpose)
    return {kDefaultBaseN, kDefaultBaseM, k};
  return {kDefaultBaseM, kDefaultBaseN, k};
}

std::int64_t filling_base_k(const TilingProblem& problem, std::int64_t m, std::int64_t n, std::int64_t block_k) {
  const std::int64_t granule = problem.base_granule().k;
  const std::int64_t most = width_of(problem.dtype()).count_in(32_KiB) / std::max(m, n);
  return std::min(std::max(granule, most - most % granule), round_up(block_k, granule));
}

PerAxis<std::int64_t> fast_path_k_steps(const TilingProblem& problem, const Mnk& base, std::int64_t block_k) {
  const Bytes l1 = problem.buffer_size[Buffer::kL1];
  const PerAxis<Bytes> tile{{l1_tile_bytes(problem, base, Axis::kM), l1_tile_bytes(problem, base, Axis::kN)}};
  PerAxis<std::int64_t> count{
      {(l1 - kReservedL1).count / 2 / tile[Axis::kM].count, l1.count / 2 / tile[Axis::kN].count}};

  if (tile[Axis::kM] * count[Axis::kM] + tile[Axis::kN] * count[Axis::kN] + l1_beside_inputs(problem, base) >
      l1 - kReservedL1)
    count[tile[Axis::kM] < tile[Axis::kN] ? Axis::kM : Axis::kN] /= 2;

  PerAxis<std::int64_t> steps{};
  for (const Axis axis : kAxes) {
    steps[axis] = row_aligned_step(std::max<std::int64_t>(1, count[axis] / 2), width_of(problem.dtype()) * base.k,
                                   ceil_div(block_k, base.k));
  }
  const Axis larger = steps[Axis::kM] > steps[Axis::kN] ? Axis::kM : Axis::kN;
  steps[larger] -= steps[larger] % steps[other(larger)];
  return steps;
}

Axis fast_path_order(const CubeTiling& tiling) {
  if (!tiling.is_k_full(Axis::kM)) return Axis::kM;
  if (!tiling.is_k_full(Axis::kN)) return Axis::kN;
  const auto traffic_keeping = [&](Axis kept) {
    const std::int64_t passes = ceil_div(tiling.tiles_along(kept), tiling.inputs[kept].step);
    return along(tiling.block, kept) + along(tiling.block, other(kept)) * passes;
  };
  return traffic_keeping(Axis::kM) < traffic_keeping(Axis::kN) ? Axis::kN : Axis::kM;
}

CubeTiling fast_path_tiling(const TilingProblem& problem, std::int64_t callers) {
  const Mnk& shape = problem.shape;
  const bool large = shape.m >= kDefaultBaseM && shape.m * shape.n > kLargeElementsPerCore * callers;
  CubeTiling tiling{.cores = callers};
  tiling.block = block_of_grid(problem, large ? large_grid(problem, callers) : small_grid(problem, callers));
  tiling.base = large ? default_base(problem) : small_base(problem, tiling.block);
  const PerAxis<std::int64_t> steps = fast_path_k_steps(problem, tiling.base, shape.k);
  for (const Axis axis : kAxes) tiling.inputs[axis] = {.step_k = steps[axis], .depth = 2 * steps[axis]};
  tiling.order = fast_path_order(tiling);
  return tiling;
}

}  // namespace cubesim
