// The tilings of QuantBatchMatmulV3 and WeightQuantBatchMatmulV2 in hicann/ops-nn, and of GroupedMatmul in
// hicann/ops-transformer. Where the tiler is closed, the rules follow what its tests and tuned tables show.
#include <algorithm>
#include <bit>
#include <numeric>

#include "models/blocks/tiling/complete.h"
#include "models/operators/matmul/library/choice.h"

namespace cubesim::library {
namespace {

std::int64_t power_of_two_within(std::int64_t size) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(1, size))));
}

class StagedRules {
 public:
  StagedRules(const TilingProblem& problem, const MatmulSpec& spec, const Stages& stages)
      : problem_(problem), spec_(spec), stages_(stages) {}

  [[nodiscard]] Choice grouped(bool slides_window) const {
    const std::int64_t side = slides_window && stages_.k_slice == 0 ? 256 : 128;
    Choice choice =
        with_steps({rows_of_tile(side, spec_.shape.m * stages_.terms), 256, elements_in(problem_, 128_B)}, 4, 4);
    const bool has_few_rows = spec_.shape.m <= 32 * spec_.matrices_of_b();
    const std::int64_t n = problem_.shape.n;
    if (spec_.a.dtype == DType::kInt8 && !is_nd(problem_, Axis::kN) && has_few_rows && n >= 2048 &&
        problem_.batch * ceil_div(n, 256) > problem_.aics)
      choice.tiling.block.n = 4 * choice.tiling.base.n;
    choice.tiling.cores = problem_.aics;
    choice.bypasses_l2[Axis::kN] = true;
    choice.uses_one_aiv = stages_.unpacking == Unpacking::kNone && !slides_window;
    return choice;
  }

  [[nodiscard]] Choice on_window_chip() const {
    if (stages_.unpacking == Unpacking::kWidenIntoL1) return widened_into_l1();
    if (stages_.k_slice == 0) return choose_window_without_aivs(problem_);
    Choice choice =
        with_steps({rows_of_tile(128, problem_.shape.m), columns_for_all_cores(1), elements_in(problem_, 128_B)}, 4, 4);
    choice.kernel = LibraryKernel::kSlidingWindow;
    choice.dealing.slides_window = true;
    choice.tiling.l0c_buffers = 2 * choice.tiling.base.m * choice.tiling.base.n <= accumulators(problem_) ? 2 : 1;
    return choice;
  }

  // A core keeps one column of tiles, or a part of it where there are too few.
  [[nodiscard]] Choice widened_through_gm() const {
    Choice choice = with_steps({rows_of_tile(128, problem_.shape.m), 256, elements_in(problem_, 128_B)}, 4, 4);
    CubeTiling& tiling = choice.tiling;
    const std::int64_t sharers =
        std::max<std::int64_t>(1, problem_.aics / (problem_.batch * ceil_div(problem_.shape.n, tiling.base.n)));
    tiling.block.m = round_up(ceil_div(problem_.shape.m, sharers), tiling.base.m);
    return with_cores(choice);
  }

  [[nodiscard]] Choice in_runs() const {
    const auto [m, n, k] = problem_.shape;
    const bool is_large = stages_.terms == 1 && m > 256 && n > 256;
    Choice choice = is_large ? with_steps({128, 256, elements_in(problem_, 128_B)}, 6, 2) : for_few_tiles();
    const std::int64_t tiles = tile_count(problem_, choice.tiling.base.m, choice.tiling.base.n);
    const bool has_two_aivs = spec_.quantisation.scale == Scale::kChannelToken && spec_.c.dtype == DType::kBf16 &&
                              !is_nd(problem_, Axis::kN) && !spec_.b.transpose && k <= 1536 && tiles >= 200;
    choice.dealing.in_runs = true;
    choice.rounds = rounds_that_fit_l2();
    choice.staggers_k = stages_.scaler == Scaler::kAivs && stages_.terms == 1 && stages_.k_slice == 0;
    choice.bypasses_l2[Axis::kN] = m <= choice.tiling.base.m;
    choice.uses_one_aiv = stages_.unpacking == Unpacking::kNone && !has_two_aivs;
    return choice;
  }

 private:
  // The narrow rows of a plain B are whole sectors.
  [[nodiscard]] Choice widened_into_l1() const {
    const std::int64_t m = rows_of_tile(256, problem_.shape.m);
    const std::int64_t cores =
        std::max<std::int64_t>(1, problem_.aics / (problem_.batch * ceil_div(problem_.shape.m, m)));
    const bool is_plain = is_nd(problem_, Axis::kN) && !problem_.rows_run_along_k(Axis::kN);
    const std::int64_t unit = is_plain ? width_of(spec_.b.dtype).count_in(128_B) : 64;
    const std::int64_t n =
        std::min<std::int64_t>(m <= 128 ? 512 : 256, round_up(ceil_div(problem_.shape.n, cores), unit));
    const std::int64_t k = power_of_two_within(longest_k_step(problem_, m, n));
    Choice choice = with_all_of_a_if_it_fits(with_steps({m, n, k}, 4, 4));
    choice.kernel = LibraryKernel::kSlidingWindow;
    choice.dealing.slides_window = true;
    return choice;
  }

  [[nodiscard]] Choice with_all_of_a_if_it_fits(const Choice& choice) const {
    Choice whole = choice;
    whole.tiling.inputs[Axis::kM] = {1, choice.tiling.k_steps(), choice.tiling.k_steps()};
    return can_run(problem_, whole) ? whole : choice;
  }

  // The terms of one row of A stay in one tile.
  [[nodiscard]] std::int64_t rows_of_tile(std::int64_t most, std::int64_t rows) const {
    return whole_fractals(rows) <= most ? whole_fractals(rows)
                                        : round_down(most, std::lcm(kFractalRows, stages_.terms));
  }

  // A plain B is not cut into rows shorter than 256 B.
  [[nodiscard]] std::int64_t columns_for_all_cores(std::int64_t rows_of_tiles) const {
    const std::int64_t cores = std::max<std::int64_t>(1, problem_.aics / (rows_of_tiles * problem_.batch));
    if (is_nd(problem_, Axis::kN) && !problem_.rows_run_along_k(Axis::kN)) return 256;
    const std::int64_t n = std::max<std::int64_t>(64, round_up(ceil_div(problem_.shape.n, cores), 32));
    return n > (problem_.bias || stages_.k_slice > 0 ? 256 : 512) ? 256 : n;
  }

  [[nodiscard]] Choice for_few_tiles() const {
    Mnk base{rows_of_tile(128, problem_.shape.m)};
    base.n = columns_for_all_cores(ceil_div(problem_.shape.m, base.m));
    while (stages_.terms == 1 && base.m > 32 &&
           2 * problem_.batch * tile_count(problem_, base.m, base.n) <= problem_.aics)
      base.m = whole_fractals(base.m / 2);
    if (base.m * base.n > accumulators(problem_)) base.n = 256;
    base.k = power_of_two_within(longest_k_step(problem_, base.m, base.n));
    const std::int64_t step = power_of_two_within(elements_in(problem_, 100_KiB) / (std::max(base.m, base.n) * base.k));
    const Choice choice = with_steps(base, step, step);
    return is_nd(problem_, Axis::kN) ? with_all_of_a_if_it_fits(choice) : choice;
  }

  // The nearest tiling that the buffers hold.
  [[nodiscard]] Choice with_steps(Mnk base, std::int64_t step_ka, std::int64_t step_kb) const {
    if (stages_.k_slice > 0) base.k = std::gcd(base.k, stages_.k_slice);
    base = in_whole_fractals(problem_, base);
    while (true) {
      const Choice choice = with_cores({.tiling = single_tiles(problem_, base, step_ka, step_kb)});
      const std::optional<Buffer> buffer = overflowed_buffer(choice.tiling, problem_);
      if (!buffer) return choice;
      if (buffer == Buffer::kL1 && step_ka > 1) {
        if (step_ka == step_kb) step_kb /= 2;
        step_ka = step_kb;
        continue;
      }
      base = smaller_base(problem_, base, *buffer);
      if (base == choice.tiling.base) return choice;
    }
  }

  [[nodiscard]] Choice with_cores(Choice choice) const {
    choice.tiling.cores = std::min(problem_.aics, blocks_per_round(problem_, choice.tiling.block));
    return choice;
  }

  [[nodiscard]] L2Tiling rounds_that_fit_l2() const {
    L2Tiling rounds{L2Tiling::Form::kRounds};
    const Bytes room = problem_.l2_size * (stages_.scaler == Scaler::kAivs ? 110 : 100) / 192;
    while (true) {
      const std::int64_t m = ceil_div(problem_.shape.m, rounds.along_m);
      const std::int64_t n = ceil_div(problem_.shape.n, rounds.along_n);
      const bool is_too_small_to_cut = problem_.shape.m <= 256 || m * n <= 4 * problem_.aics * 128 * 256;
      if (bytes_touched(problem_, m, n) <= room || is_too_small_to_cut) break;
      ++(m >= n ? rounds.along_m : rounds.along_n);
    }
    return rounds.along_m * rounds.along_n > 1 && stages_.terms == 1 ? rounds : L2Tiling{};
  }

  const TilingProblem& problem_;
  const MatmulSpec& spec_;
  const Stages& stages_;
};

}  // namespace

Choice choose_staged_kernel(const TilingProblem& problem, const MatmulSpec& spec, const Stages& stages,
                            bool slides_window) {
  const StagedRules rules(problem, spec, stages);
  if (!spec.groups.empty()) return rules.grouped(slides_window);
  if (stages.unpacking == Unpacking::kWidenThroughGm) return rules.widened_through_gm();
  return slides_window && stages.terms == 1 ? rules.on_window_chip() : rules.in_runs();
}

}  // namespace cubesim::library
