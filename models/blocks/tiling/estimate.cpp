#include "models/blocks/tiling/estimate.h"

#include <algorithm>

namespace cubesim {
namespace {

// Round figures, and not the chip's fitted ones, so that a chosen tiling does not move with a calibration. At this
// rate, which an AIC gets when all of them read L2, a 128x256 tile in fp16 takes as long to load as to multiply.
constexpr BytesPerCycle kTypicalPortRate{96};
constexpr BytesPerCycle kTypicalMissRate{128};  // A byte that has to come from HBM takes this much longer.
constexpr Cycles kTypicalStepCost{200};
constexpr Cycles kTypicalTileCost{500};
constexpr Bytes kRequestUnit = 256_B;

// What a tile's row costs to load, per unit of K. A stored row is fetched in whole units, and one more if it starts
// in the middle of one.
Bytes loaded_bytes(const TilingProblem& problem, const Split& split, Axis axis, std::int64_t size) {
  const Bytes element = size_of(problem.dtype());
  const Bytes row = element * size;
  const std::int64_t length = along(problem.shape, axis);
  if (problem.rows_run_along_k(axis) || problem.inputs[axis].format == Format::kNz || size == length) return row;
  const auto is_on_units = [&](std::int64_t pitch, std::int64_t whole) {
    return pitch >= whole || (element * pitch).count % kRequestUnit.count == 0;
  };
  const bool aligned = (element * length).count % kRequestUnit.count == 0 &&
                       is_on_units(along(split.block, axis), length) &&
                       is_on_units(along(split.base, axis), along(split.block, axis));
  return Bytes{round_up(row.count, kRequestUnit.count)} + (aligned ? 0_B : kRequestUnit);
}

Cycles estimated_tile_time(const TilingProblem& problem, const Split& split, std::int64_t m, std::int64_t n) {
  const std::int64_t k = split.block.k;
  const Cycles cube{static_cast<double>(ceil_div(m, kFractalRows) * ceil_div(n, kFractalRows) * k) /
                    problem.cube_k_per_cycle};
  const Bytes loaded = (loaded_bytes(problem, split, Axis::kM, m) + loaded_bytes(problem, split, Axis::kN, n)) * k;
  const Cycles control = kTypicalStepCost * static_cast<double>(ceil_div(k, split.base.k));
  return std::max({cube, loaded / kTypicalPortRate, control}) + size_of(problem.c.dtype) * m * n / kTypicalPortRate +
         kTypicalTileCost;
}

// Callers in lock step all wait for a line's first fetch, so each pays for the whole of its block's inputs. Later
// waves of blocks go down M, and find in L2 what earlier ones fetched, if it stays there.
Cycles estimated_miss_time(const TilingProblem& problem, const Mnk& block, std::int64_t callers, std::int64_t waves) {
  const std::int64_t rows = ceil_div(problem.round_shape().m, block.m);
  const std::int64_t columns = problem.batch * ceil_div(problem.round_shape().n, block.n);
  const std::int64_t new_a =
      problem.stays_in_l2(Axis::kM) ? std::min(waves, problem.batch * ceil_div(rows, callers)) : waves;
  const std::int64_t new_b = std::min(waves, columns);
  return size_of(problem.dtype()) * block.k * (new_a * block.m + new_b * block.n) / kTypicalMissRate;
}

}  // namespace

Cycles estimated_time(const TilingProblem& problem, const Split& split, std::int64_t callers) {
  const Mnk round = problem.round_shape();
  const Split acting{
      {std::min(split.block.m, round.m), std::min(split.block.n, round.n), std::min(split.block.k, round.k)},
      split.base};
  const Mnk& block = acting.block;
  const auto row_of_tiles = [&](std::int64_t m) {
    const std::int64_t full_tiles = block.n / split.base.n;
    const std::int64_t tail = block.n % split.base.n;
    return estimated_tile_time(problem, acting, m, split.base.n) * static_cast<double>(full_tiles) +
           (tail > 0 ? estimated_tile_time(problem, acting, m, tail) : Cycles{});
  };
  const std::int64_t full_rows = block.m / split.base.m;
  const std::int64_t tail = block.m % split.base.m;
  const Cycles block_time =
      row_of_tiles(split.base.m) * static_cast<double>(full_rows) + (tail > 0 ? row_of_tiles(tail) : Cycles{});
  const std::int64_t waves = ceil_div(blocks_per_round(problem, block), callers);
  return block_time * static_cast<double>(waves) + estimated_miss_time(problem, block, callers, waves);
}

}  // namespace cubesim
