#include "models/blocks/tiling/complete.h"

#include <algorithm>

#include "models/blocks/tiling/fast_path.h"
#include "models/blocks/tiling/split.h"
#include "models/blocks/tiling/trim.h"

namespace cubesim {
namespace {

struct GivenInput {
  std::optional<std::int64_t> step, step_k, depth, l0_buffers;
};

// Norm does not read the steps along K, and the hand-written templates fix some keys, whatever was given.
PerAxis<GivenInput> given_inputs(const TilingProblem& problem, const Tiling& given) {
  PerAxis<GivenInput> inputs{{GivenInput{given.step_m, given.step_ka, given.depth_a1, given.db_l0a},
                              GivenInput{given.step_n, given.step_kb, given.depth_b1, given.db_l0b}}};
  for (GivenInput& input : inputs) {
    const bool fixed = problem.staging == Staging::kTwoChunks || problem.staging == Staging::kPairedChunks;
    if (fixed) input.step = 1;
    if (problem.staging == Staging::kBaseTiles) input.step_k.reset();
    if (input.depth && !input.step_k) input.step_k = step_k_for_depth(*input.depth, input.step.value_or(1));
    if (fixed) input.depth.reset();
  }
  if (problem.staging == Staging::kPairedChunks) {
    const std::optional<std::int64_t> step_k = inputs[inputs[Axis::kM].step_k ? Axis::kM : Axis::kN].step_k;
    for (GivenInput& input : inputs) input.step_k = step_k;
  }
  return inputs;
}

// Lowers a chosen step until it divides the other input's, or is a multiple of it.
std::int64_t step_in_phase_with(std::int64_t step, std::int64_t partner) {
  if (step >= partner) return step - step % partner;
  while (partner % step != 0) --step;
  return step;
}

// Chooses the steps and depths in L1 for a given block and base.
class L1Planner {
 public:
  L1Planner(const TilingProblem& problem, const PerAxis<GivenInput>& given, bool keeps_chunks_short)
      : problem_(problem), given_(given), keeps_chunks_short_(keeps_chunks_short) {}

  [[nodiscard]] CubeTiling plan(CubeTiling tiling) const {
    if (problem_.preloaded_input) {
      const CubeTiling whole = shrunk(started(tiling, true), true);
      if (!overflows(whole)) return whole;
    }
    return shrunk(started(tiling, false), false);
  }

 private:
  [[nodiscard]] bool overflows(const CubeTiling& tiling) const {
    return overflowed_buffer(tiling, problem_) == Buffer::kL1;
  }

  [[nodiscard]] bool needs_whole_k(Axis axis, bool whole_k) const {
    return whole_k || (problem_.staging == Staging::kChunks && given_[axis].step.value_or(1) > 1);
  }

  // Nothing overlaps the first chunk's copy, so a large one is halved while its rows stay whole lines.
  [[nodiscard]] std::int64_t short_step(const CubeTiling& tiling, Axis axis, std::int64_t step) const {
    const Bytes row = width_of(problem_.dtype()) * tiling.base.k;
    while (step % 2 == 0 && row * step >= 1_KiB && l1_tile_bytes(problem_, tiling.base, axis) * step > 64_KiB)
      step /= 2;
    return step;
  }

  [[nodiscard]] CubeTiling started(CubeTiling tiling, bool whole_k) const {
    const CubeTiling acting = clipped(tiling, problem_);
    const PerAxis<std::int64_t> steps = fast_path_k_steps(problem_, tiling.base, acting.block.k);
    for (const Axis axis : kAxes) {
      InputTiling& input = tiling.inputs[axis];
      input.step = given_[axis].step.value_or(1);
      input.step_k = given_[axis].step_k.value_or(needs_whole_k(axis, whole_k) ? acting.k_steps() : steps[axis]);
      if (keeps_chunks_short_ && step_is_free(axis, whole_k) && problem_.shared_input != axis)
        input.step_k = short_step(acting, axis, input.step_k);
    }
    settle(tiling, whole_k);
    return tiling;
  }

  [[nodiscard]] bool step_is_free(Axis axis, bool whole_k) const {
    return !given_[axis].step_k && !needs_whole_k(axis, whole_k);
  }

  // Shortens the longer chunk, if it was chosen, until the counts of chunks divide. At the latest they do when equal.
  void match_chunk_counts(CubeTiling& tiling, bool whole_k) const {
    const Axis longer = tiling.inputs[Axis::kM].step_k > tiling.inputs[Axis::kN].step_k ? Axis::kM : Axis::kN;
    if (!step_is_free(longer, whole_k)) return;
    const std::int64_t k_steps = ceil_div(std::min(tiling.block.k, problem_.shape.k), tiling.base.k);
    const std::int64_t shorter = tiling.inputs[other(longer)].step_k;
    std::int64_t& step = tiling.inputs[longer].step_k;
    while (step >= 2 * shorter && !chunk_counts_divide(k_steps, step, shorter)) step -= shorter;
  }

  // Brings the chosen steps in phase, and gives each input two chunks unless its depth was given.
  void settle(CubeTiling& tiling, bool whole_k) const {
    for (const Axis axis : kAxes) {
      std::int64_t& step = tiling.inputs[axis].step_k;
      const std::int64_t partner = tiling.inputs[other(axis)].step_k;
      if (!step_is_free(axis, whole_k)) continue;
      step = problem_.staging == Staging::kPairedChunks ? std::min(step, partner) : step_in_phase_with(step, partner);
    }
    if (problem_.staging == Staging::kChunks) match_chunk_counts(tiling, whole_k);
    for (const Axis axis : kAxes) {
      InputTiling& input = tiling.inputs[axis];
      input.depth = given_[axis].depth.value_or(2 * input.chunk_tiles());
    }
  }

  [[nodiscard]] Axis larger_in_l1(const CubeTiling& tiling) const {
    const CubeTiling acting = clipped(tiling, problem_);
    const auto size = [&](Axis axis) {
      return static_cast<double>(l1_tile_bytes(problem_, acting.base, axis).count) *
             static_cast<double>(acting.inputs[axis].depth);
    };
    return size(Axis::kM) >= size(Axis::kN) ? Axis::kM : Axis::kN;
  }

  bool shorten_chunk(CubeTiling& tiling, Axis axis, bool whole_k) const {
    std::int64_t& step = tiling.inputs[axis].step_k;
    if (!step_is_free(axis, whole_k) || problem_.shared_input == axis || step == 1) return false;
    step /= 2;
    settle(tiling, whole_k);
    return true;
  }

  bool lower_depth(CubeTiling& tiling, Axis axis) const {
    InputTiling& input = tiling.inputs[axis];
    const bool by_tiles = problem_.staging == Staging::kBaseTiles;
    if (given_[axis].depth || problem_.shared_input == axis) return false;
    if (by_tiles ? input.depth == 1 : problem_.staging != Staging::kChunks || input.slots() == 1) return false;
    input.depth /= 2;
    return true;
  }

  // Shorter chunks come first, since a single buffer stops copies and loads from overlapping.
  [[nodiscard]] CubeTiling shrunk(CubeTiling tiling, bool whole_k) const {
    while (overflows(tiling)) {
      const Axis larger = larger_in_l1(tiling);
      if (!shorten_chunk(tiling, larger, whole_k) && !shorten_chunk(tiling, other(larger), whole_k)) break;
    }
    while (overflows(tiling)) {
      const Axis larger = larger_in_l1(tiling);
      const Axis first = problem_.preloaded_input == larger ? other(larger) : larger;
      if (!lower_depth(tiling, first) && !lower_depth(tiling, other(first))) break;
    }
    return tiling;
  }

  const TilingProblem& problem_;
  const PerAxis<GivenInput>& given_;
  bool keeps_chunks_short_;
};

Split starting_split(const TilingProblem& problem, const Tiling& given) {
  const std::int64_t callers = given.cores.value_or(problem.aics) * problem.callers_per_aic;
  if (!given.single_core || problem.has_l2_blocks()) return choose_split(problem, callers, given.base);
  const Mnk& block = *given.single_core;
  if (given.base) return {block, *given.base};
  Mnk base = usual_base(problem, block);
  if (problem.staging == Staging::kPairedChunks) {
    const Mnk granule = problem.base_granule();
    base = {round_up(block.m, granule.m), round_up(block.n, granule.n), base.k};
  }
  return {block, base};
}

// Plans L1 for the split, with a smaller base tile if it was chosen and nothing fits.
CubeTiling fitted_tiling(const TilingProblem& problem, const Tiling& given, const Split& split) {
  const PerAxis<GivenInput> inputs = given_inputs(problem, given);
  const bool block_follows_base = problem.has_l2_blocks() || (problem.blocks_are_tiles() && !given.single_core);
  const bool base_follows_block = problem.blocks_are_tiles() && !block_follows_base;
  const auto with_base = [&](const Mnk& base) {
    CubeTiling tiling{given.cores.value_or(problem.aics), split.block, base, {}, given.db_l0c.value_or(1)};
    for (const Axis axis : kAxes) {
      tiling.inputs[axis].l0_buffers = inputs[axis].l0_buffers.value_or(2);
      if (block_follows_base) along(tiling.block, axis) = along(base, axis) * inputs[axis].step.value_or(1);
    }
    return L1Planner(problem, inputs, !given.base && !given.single_core).plan(tiling);
  };
  if (given.base) return with_base(split.base);
  const CubeTiling first = with_base(trimmed_base(problem, split.base, split.block));
  for (CubeTiling tiling = first;;) {
    const std::optional<Buffer> overflowed = overflowed_buffer(tiling, problem);
    if (!overflowed) return tiling;
    const Mnk smaller = smaller_base(problem, tiling.base, *overflowed);
    if (smaller == tiling.base || (base_follows_block && smaller.k == tiling.base.k)) return first;
    tiling = with_base(smaller);
  }
}

bool can_preload(const TilingProblem& problem, const CubeTiling& tiling) {
  const CubeTiling acting = clipped(tiling, problem);
  return acting.is_k_full(Axis::kM) && acting.is_k_full(Axis::kN) &&
         acting.inputs[problem.preloaded_input.value()].slots() == 2 && !overflowed_buffer(tiling, problem);
}

// What was chosen is no larger than its use. What was given stays as it was written.
void trim_choices(CubeTiling& tiling, const TilingProblem& problem, const Tiling& given) {
  const CubeTiling used = trimmed(tiling, problem);
  if (!given.single_core || problem.has_l2_blocks()) tiling.block = used.block;
  const PerAxis<GivenInput> inputs = given_inputs(problem, given);
  for (const Axis axis : kAxes) {
    InputTiling& input = tiling.inputs[axis];
    if (inputs[axis].step_k || inputs[axis].depth || input.step != used.inputs[axis].step) continue;
    input.step_k = used.inputs[axis].step_k;
    input.depth = used.inputs[axis].depth;
  }
}

// Order m reads A again for each column of tiles. That is fine while A stays in L2, so the vendor's tiler, which
// ignores L2, is overruled when only B would stay.
Axis chosen_order(const TilingProblem& problem, const CubeTiling& tiling, bool block_was_chosen) {
  if (block_was_chosen && !problem.stays_in_l2(Axis::kM) && problem.stays_in_l2(Axis::kN) &&
      tiling.tiles_along(Axis::kN) > 1)
    return Axis::kN;
  const bool by_library = problem.staging == Staging::kBaseTiles || problem.staging == Staging::kChunks;
  return by_library ? fast_path_order(tiling) : Axis::kM;
}

}  // namespace

Mnk smaller_base(const TilingProblem& problem, Mnk base, Buffer buffer) {
  const Mnk granule = problem.base_granule();
  const auto halve = [](std::int64_t& size, std::int64_t unit) {
    if (size <= unit) return false;
    size = round_up(size / 2, unit);
    return true;
  };
  if (kAccumulatorBytes * base.m * base.n > problem.buffer_size[Buffer::kL0C]) buffer = Buffer::kL0C;
  const auto halve_axis = [&](Axis axis) { return halve(along(base, axis), along(granule, axis)); };
  if (buffer != Buffer::kL0C && buffer != Buffer::kBiasTable && halve(base.k, granule.k)) return base;
  if (buffer == Buffer::kL0A || buffer == Buffer::kL0B || buffer == Buffer::kBiasTable) {
    halve_axis(buffer == Buffer::kL0A ? Axis::kM : Axis::kN);
    return base;
  }
  const Axis longer = base.m >= base.n ? Axis::kM : Axis::kN;
  if (!halve_axis(longer)) halve_axis(other(longer));
  return base;
}

CubeTiling complete_tiling(const TilingProblem& problem, const Tiling& given) {
  const Split split = starting_split(problem, given);
  CubeTiling tiling = fitted_tiling(problem, given, split);
  if (problem.preloaded_input && !given.base && !can_preload(problem, tiling)) {
    // Two chunks that cover K may fit L1 if the tile is half as wide.
    const Axis axis = *problem.preloaded_input;
    Split narrower = split;
    along(narrower.base, axis) = round_up(along(split.base, axis) / 2, along(problem.base_granule(), axis));
    if (const CubeTiling retried = fitted_tiling(problem, given, narrower); can_preload(problem, retried))
      tiling = retried;
  }
  trim_choices(tiling, problem, given);
  tiling.order = given.iterate_order.value_or(chosen_order(problem, tiling, !given.single_core));
  return tiling;
}

}  // namespace cubesim
