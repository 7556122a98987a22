#include "models/blocks/tiling/estimate.h"

#include <algorithm>
#include <numeric>

namespace cubesim {
namespace {

// Round figures, and not the chip's fitted ones, so that a chosen tiling does not move with a calibration. At this
// rate, which an AIC gets when all of them read L2, a 128x256 tile in fp16 takes as long to load as to multiply.
constexpr BytesPerCycle kTypicalPortRate{96};
constexpr Cycles kTypicalHit{220};   // A window of requests takes this long,
constexpr Cycles kTypicalMiss{400};  // and so much longer from HBM.
constexpr Cycles kTypicalStepCost{200};
constexpr Cycles kTypicalTileCost{500};

// The requests for a row, on average, if rows start at any multiple of `spacing`. docs/machine.md has the rule.
double requests_for_row(Bytes row, Bytes spacing) {
  const std::int64_t unit = std::gcd(spacing.count, std::int64_t{512});
  const double on_line = static_cast<double>(unit) / 512;
  const double on_sector = std::min(1.0, static_cast<double>(unit) / 128);
  const auto pieces = [&](std::int64_t size) { return static_cast<double>(ceil_div(row.count, size)); };
  return on_line * pieces(512) + (on_sector - on_line) * (pieces(256) + (unit <= 128 ? 2.0 / 3 : 0)) +
         (1 - on_sector) * (static_cast<double>(row.count) / 128 + 1);
}

// The requests that a tile needs of an input, for each unit of K. Rows along K are taken to be copied a line at a time.
double requests_per_k(const TilingProblem& problem, const Split& split, Axis axis, std::int64_t size) {
  constexpr Bytes kLine = 512_B;
  const Bytes element = size_of(problem.dtype());
  const double lines = ratio(element * size, kLine);
  const std::int64_t length = along(problem.shape, axis);
  if (problem.inputs[axis].format == Format::kNz) return lines;
  if (problem.rows_run_along_k(axis)) return lines * requests_for_row(kLine, element * problem.shape.k);
  std::int64_t spacing = length;
  if (along(split.block, axis) < length) spacing = std::gcd(spacing, along(split.block, axis));
  if (along(split.base, axis) < along(split.block, axis)) spacing = std::gcd(spacing, along(split.base, axis));
  return requests_for_row(element * size, element * spacing);
}

Cycles estimated_load_time(const TilingProblem& problem, const Split& split, Axis axis, std::int64_t size) {
  return std::max(size_of(problem.dtype()) * size / kTypicalPortRate,
                  kTypicalHit * requests_per_k(problem, split, axis, size) / problem.requests_in_flight) *
         static_cast<double>(split.block.k);
}

Cycles estimated_tile_time(const TilingProblem& problem, const Split& split, std::int64_t m, std::int64_t n) {
  const std::int64_t k = split.block.k;
  const Cycles cube{static_cast<double>(ceil_div(m, kFractalRows) * ceil_div(n, kFractalRows) * k) /
                    problem.cube_k_per_cycle};
  const Cycles loads =
      estimated_load_time(problem, split, Axis::kM, m) + estimated_load_time(problem, split, Axis::kN, n);
  const Cycles control = kTypicalStepCost * static_cast<double>(ceil_div(k, split.base.k));
  return std::max({cube, loads, control}) + size_of(problem.c.dtype) * m * n / kTypicalPortRate + kTypicalTileCost;
}

// Callers in lock step all wait for a line's first fetch, so each pays for the whole of its block's inputs. Later
// waves of blocks go down M, and find in L2 what earlier ones fetched, if it stays there.
Cycles estimated_miss_time(const TilingProblem& problem, const Split& split, std::int64_t callers, std::int64_t waves) {
  const Mnk& block = split.block;
  const std::int64_t rows = ceil_div(problem.round_shape().m, block.m);
  const std::int64_t columns = problem.batch * ceil_div(problem.round_shape().n, block.n);
  const std::int64_t new_a =
      problem.stays_in_l2(Axis::kM) ? std::min(waves, problem.batch * ceil_div(rows, callers)) : waves;
  const std::int64_t new_b = std::min(waves, columns);
  const auto requests = [&](Axis axis) {
    const std::int64_t tile = std::min(along(split.base, axis), along(block, axis));
    return requests_per_k(problem, split, axis, tile) * static_cast<double>(along(block, axis)) /
           static_cast<double>(tile);
  };
  return kTypicalMiss * static_cast<double>(block.k) / problem.requests_in_flight *
         (static_cast<double>(new_a) * requests(Axis::kM) + static_cast<double>(new_b) * requests(Axis::kN));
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
  return block_time * static_cast<double>(waves) + estimated_miss_time(problem, acting, callers, waves);
}

}  // namespace cubesim
