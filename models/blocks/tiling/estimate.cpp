#include "models/blocks/tiling/estimate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/blocks/tiling/fast_path.h"

namespace cubesim {
namespace {

// Round figures, and not the chip's fitted ones, so that a chosen tiling does not move with a calibration. At this
// rate, which an AIC gets when all of them read L2, a 128x256 tile in fp16 takes as long to load as to multiply.
constexpr BytesPerCycle kTypicalPortRate{96};
constexpr Cycles kTypicalHit{220};   // A window of requests takes this long,
constexpr Cycles kTypicalMiss{640};  // and this long from HBM.
constexpr Cycles kTypicalStepCost{200};
constexpr Cycles kTypicalTileCost{500};
constexpr Cycles kTypicalCoreCost{180};  // Each further core makes all of them start later.

constexpr double kNotOverlapped = 0.1;  // Of the shorter of a tile's loads and its arithmetic.

// The requests for a row, on average, if rows start at any multiple of `spacing`. docs/machine.md has the rule.
double requests_for_row(Bytes row, Bytes spacing) {
  const std::int64_t unit = std::gcd(spacing.count, std::int64_t{512});
  const double on_line = static_cast<double>(unit) / 512;
  const double on_sector = std::min(1.0, static_cast<double>(unit) / 128);
  const auto pieces = [&](std::int64_t size) { return static_cast<double>(ceil_div(row.count, size)); };
  return on_line * pieces(512) + (on_sector - on_line) * (pieces(256) + (unit <= 128 ? 2.0 / 3 : 0)) +
         (1 - on_sector) * (static_cast<double>(row.count) / 128 + 1);
}

// The requests that a tile needs of an input, for each unit of K.
double requests_per_k(const TilingProblem& problem, const Split& split, Axis axis, std::int64_t size) {
  const Width element = width_of(problem.dtype());

  const std::int64_t length = along(problem.shape, axis);
  if (problem.inputs[axis].format == Format::kNz) return ratio(element * size, 512_B);
  if (problem.rows_run_along_k(axis)) {
    const std::int64_t chunk =
        std::min(split.block.k, split.base.k * fast_path_k_steps(problem, split.base, split.block.k)[axis]);
    return requests_for_row(element * chunk, element * std::gcd(problem.shape.k, chunk)) * static_cast<double>(size) /
           static_cast<double>(chunk);
  }
  std::int64_t spacing = length;
  if (along(split.block, axis) < length) spacing = std::gcd(spacing, along(split.block, axis));
  if (along(split.base, axis) < along(split.block, axis)) spacing = std::gcd(spacing, along(split.base, axis));
  return requests_for_row(element * size, element * spacing);
}

// The busiest caller's time, and HBM's.
class SplitEstimate {
 public:
  SplitEstimate(const TilingProblem& problem, const Split& split, std::int64_t callers)
      : problem_(problem),
        round_(problem.round_shape()),
        split_{
            {std::min(split.block.m, round_.m), std::min(split.block.n, round_.n), std::min(split.block.k, round_.k)},
            split.base},
        callers_(std::min(callers, blocks_per_round(problem, split_.block))),
        waves_(ceil_div(blocks_per_round(problem, split_.block), callers)),
        missing_{{missing_share(Axis::kM), missing_share(Axis::kN)}} {}

  [[nodiscard]] Cycles time() const {
    Cycles block_time;
    for (const auto& [m, rows] : tile_sizes(Axis::kM)) {
      for (const auto& [n, columns] : tile_sizes(Axis::kN)) {
        if (m > 0 && n > 0) block_time += mean_tile_time(m, n) * static_cast<double>(rows * columns);
      }
    }
    const auto cubed = [](Cycles time) { return time.count * time.count * time.count; };
    // Near the longer of the two, but still longer for the other.
    return Cycles{std::cbrt(cubed(block_time * static_cast<double>(waves_)) + cubed(hbm_time()))} +
           kTypicalCoreCost * static_cast<double>(callers_);
  }

 private:
  [[nodiscard]] std::int64_t tiles_along(Axis axis) const {
    return ceil_div(along(split_.block, axis), along(split_.base, axis));
  }
  [[nodiscard]] std::int64_t blocks_along(Axis axis) const {
    return ceil_div(along(round_, axis), along(split_.block, axis));
  }

  // The whole tiles and the last one: their size, and how many there are.
  [[nodiscard]] std::array<std::pair<std::int64_t, std::int64_t>, 2> tile_sizes(Axis axis) const {
    const std::int64_t base = along(split_.base, axis);
    return {{{base, along(split_.block, axis) / base}, {along(split_.block, axis) % base, 1}}};
  }

  // Whether what a block's next tile reads again is still in L2. The inner loop keeps one tile's share of an input.
  [[nodiscard]] bool is_kept(Axis axis) const {
    const Axis inner = !problem_.stays_in_l2(Axis::kM) && problem_.stays_in_l2(Axis::kN) ? Axis::kN : Axis::kM;
    if (axis == inner) return problem_.stays_in_l2(axis);
    const auto in_use = [&](Axis of) { return std::min(callers_, blocks_along(of)) * along(split_.base, of); };
    return width_of(problem_.dtype()) * split_.block.k * (in_use(Axis::kM) + in_use(Axis::kN)) < problem_.l2_size;
  }

  // Of a caller's tiles: those that wait for HBM for this input, as callers in lock step all wait for a line's first
  // fetch. Later waves of blocks go down M, and find in L2 what earlier ones fetched, if it stays there.
  [[nodiscard]] double missing_share(Axis axis) const {
    std::int64_t waves =
        problem_.batch * (axis == Axis::kN ? blocks_along(axis) : ceil_div(blocks_along(axis), callers_));
    if (axis == Axis::kM && !problem_.stays_in_l2(axis)) waves = waves_;
    return static_cast<double>(std::min(waves, waves_)) /
           static_cast<double>(waves_ * (is_kept(axis) ? tiles_along(other(axis)) : 1));
  }

  [[nodiscard]] Cycles hbm_time() const {
    const auto fetched = [&](Axis axis) {
      const std::int64_t readers = std::max<std::int64_t>(1, std::min(callers_, blocks_along(other(axis))));
      const double reads = missing_[axis] * static_cast<double>(blocks_along(other(axis)) * tiles_along(other(axis))) /
                           static_cast<double>(readers);
      return width_of(problem_.dtype()) * along(round_, axis) * round_.k * problem_.batch / problem_.hbm_peak *
             std::max(1.0, reads);
    };
    return fetched(Axis::kM) + fetched(Axis::kN);
  }

  // From L2, and from HBM.
  [[nodiscard]] std::array<Cycles, 2> load_times(Axis axis, std::int64_t size) const {
    const auto k = static_cast<double>(split_.block.k);
    const double windows = requests_per_k(problem_, split_, axis, size) * k / problem_.requests_in_flight;
    const Cycles port = width_of(problem_.dtype()) * size / kTypicalPortRate * k;
    return {std::max(port, kTypicalHit * windows), std::max(port, kTypicalMiss * windows)};
  }

  [[nodiscard]] Cycles mean_tile_time(std::int64_t m, std::int64_t n) const {
    const std::int64_t k = split_.block.k;
    const Cycles cube{static_cast<double>(ceil_div(m, kFractalRows) * ceil_div(n, kFractalRows) * k) /
                      problem_.cube_k_per_cycle};
    const Cycles work = std::max(cube, kTypicalStepCost * static_cast<double>(ceil_div(k, split_.base.k)));
    Cycles time = size_of(problem_.c.dtype) * m * n / kTypicalPortRate + kTypicalTileCost;
    const std::array a = load_times(Axis::kM, m);
    const std::array b = load_times(Axis::kN, n);
    for (const bool a_misses : {false, true}) {
      for (const bool b_misses : {false, true}) {
        const double share = (a_misses ? missing_[Axis::kM] : 1 - missing_[Axis::kM]) *
                             (b_misses ? missing_[Axis::kN] : 1 - missing_[Axis::kN]);
        const Cycles loads = a[a_misses ? 1 : 0] + b[b_misses ? 1 : 0];
        time += (std::max(work, loads) + std::min(work, loads) * kNotOverlapped) * share;
      }
    }
    return time;
  }

  const TilingProblem& problem_;
  Mnk round_;
  Split split_;
  std::int64_t callers_;
  std::int64_t waves_;
  PerAxis<double> missing_;
};

}  // namespace

Cycles estimated_time(const TilingProblem& problem, const Split& split, std::int64_t callers) {
  return SplitEstimate(problem, split, callers).time();
}

}  // namespace cubesim
