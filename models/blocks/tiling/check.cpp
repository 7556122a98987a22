#include "models/blocks/tiling/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/blocks/capacity.h"
#include "models/blocks/tiling/complete.h"

namespace cubesim {
namespace {

Mnk rounded_up_to(const Mnk& size, const Mnk& granule) {
  return {round_up(size.m, granule.m), round_up(size.n, granule.n), round_up(size.k, granule.k)};
}

void check_nz_block(const TilingProblem& problem, const Mnk& block, const SourceMap& source) {
  const Mnk& shape = problem.shape;
  const Mnk rounded = rounded_up_to(block, problem.nz_granule());
  const auto cuts_a_fractal = [](std::int64_t size, std::int64_t whole, std::int64_t length) {
    return size < length && size != whole;
  };
  if (cuts_a_fractal(block.m, rounded.m, shape.m) || cuts_a_fractal(block.n, rounded.n, shape.n) ||
      cuts_a_fractal(block.k, rounded.k, shape.k)) {
    source.refuse("tiling.single_core", list_text(block) + " cuts through the fractals of an NZ operand",
                  "Use " + list_text(rounded));
  }
}

void check_chunks(const CubeTiling& tiling, Axis axis, const SourceMap& source) {
  const InputTiling& input = tiling.inputs[axis];
  const char* step = by_axis(axis, "step_m", "step_n");
  const char* step_k = by_axis(axis, "step_ka", "step_kb");
  if (input.depth != input.chunk_tiles() && input.depth != 2 * input.chunk_tiles()) {
    source.refuse(by_axis(axis, "tiling.depth_a1", "tiling.depth_b1"),
                  fmt::format("MDL keeps one or two chunks of {} x {} = {} base tiles in L1, not {} tiles", step,
                              step_k, input.chunk_tiles(), input.depth),
                  fmt::format("Use {} or {}", input.chunk_tiles(), 2 * input.chunk_tiles()));
  }
}

void check_wide_chunks(const CubeTiling& acting, const CubeTiling& stated, Axis axis, const SourceMap& source) {
  if (stated.inputs[axis].step == 1 || acting.is_k_full(axis)) return;
  const char* step = by_axis(axis, "step_m", "step_n");
  source.refuse(
      fmt::format("tiling.{}", step),
      fmt::format("MDL allows a {} above 1 only when a chunk of {} covers all of K", step, by_axis(axis, "A", "B")),
      fmt::format("Set {} to 1, or {} to {}", step, by_axis(axis, "step_ka", "step_kb"), acting.k_steps()));
}

void check_steps_in_phase(const CubeTiling& acting, const SourceMap& source) {
  if (acting.is_k_full(Axis::kM) || acting.is_k_full(Axis::kN)) return;
  const std::int64_t a = acting.inputs[Axis::kM].step_k;
  const std::int64_t b = acting.inputs[Axis::kN].step_k;
  if (std::max(a, b) % std::min(a, b) == 0) return;
  source.refuse("tiling.step_ka", fmt::format("one of step_ka ({}) and step_kb ({}) must divide the other", a, b),
                fmt::format("Set both to {}", std::min(a, b)));
}

void check_mmad_size(const Mnk& base, const SourceMap& source) {
  constexpr std::int64_t kLargestMmad = 4095;
  if (std::max({base.m, base.n, base.k}) <= kLargestMmad) return;
  source.refuse("tiling.base", fmt::format("an Mmad takes m, n and k up to {}", kLargestMmad), "Use a smaller base");
}

void check_block_is_one_tile(const CubeTiling& acting, const TilingProblem& problem, const CubeTiling& stated,
                             const SourceMap& source) {
  const Mnk block = rounded_up_to(acting.block, problem.base_granule());
  const auto differs = [&](Axis axis) {
    const std::int64_t round = along(problem.round_shape(), axis);
    if (along(acting.block, axis) == round && round <= along(acting.base, axis)) return false;
    return along(stated.block, axis) != along(stated.base, axis) && along(block, axis) != along(acting.base, axis);
  };
  if (!differs(Axis::kM) && !differs(Axis::kN)) return;
  source.refuse("tiling.single_core", "in CATLASS a block is one L1 tile, whose m and n must equal the base tile's",
                "Use " + list_text({stated.base.m, stated.base.n, stated.block.k}) + ", or leave single_core out");
}

// A tiling near the refused one that fits: other steps for L1, and a smaller base if that is not enough.
std::string fitting_remedy(const TilingProblem& problem, const CubeTiling& tiling, Buffer buffer) {
  Tiling keys{.cores = tiling.cores, .single_core = tiling.block, .base = clipped(tiling, problem).base};
  keys.db_l0a = tiling.inputs[Axis::kM].l0_buffers;
  keys.db_l0b = tiling.inputs[Axis::kN].l0_buffers;
  keys.db_l0c = tiling.l0c_buffers;
  if (problem.blocks_are_tiles()) keys.single_core.reset();
  CubeTiling fitting = complete_tiling(problem, keys);
  while (const std::optional<Buffer> overflowed = overflowed_buffer(fitting, problem)) {
    const Mnk smaller = smaller_base(problem, fitting.base, *overflowed);
    if (smaller == fitting.base) return fmt::format("No tiling fits: give the chip a larger {}", name_of(*overflowed));
    keys.base = smaller;
    fitting = complete_tiling(problem, keys);
  }
  const InputTiling& a = fitting.inputs[Axis::kM];
  const InputTiling& b = fitting.inputs[Axis::kN];
  const bool was_wide = tiling.inputs[Axis::kM].step > 1 || tiling.inputs[Axis::kN].step > 1;
  CubeTiling rebased = tiling;
  rebased.base = fitting.base;
  if (buffer != Buffer::kL1 && !overflowed_buffer(rebased, problem))
    return "base: " + list_text(fitting.base) + " fits";
  return fmt::format("This fits: base: {}, {}step_ka: {}, step_kb: {}, depth_a1: {}, depth_b1: {}",
                     list_text(fitting.base), was_wide ? "step_m: 1, step_n: 1, " : "", a.step_k, b.step_k, a.depth,
                     b.depth);
}

void check_shared_input_fits(const TilingProblem& problem, const CubeTiling& acting, const SourceMap& source) {
  const Axis axis = *problem.shared_input;
  const Bytes whole = l1_tile_bytes(problem, acting.base, axis) * acting.inputs[axis].depth;
  const Bytes room = problem.buffer_size[Buffer::kL1] - l1_tile_bytes(problem, acting.base, other(axis));
  if (whole <= room) return;
  source.refuse("schedule.ibshare",
                fmt::format("IBShare holds a block's whole {} in L1, which takes {} where {} are free",
                            by_axis(axis, "A", "B"), exact_size_text(whole), exact_size_text(room)),
                fmt::format("Use a single_core with a smaller {} or k, or ibshare: none", by_axis(axis, "m", "n")));
}

void check_buffers(const TilingProblem& problem, const CubeTiling& tiling, const SourceMap& source) {
  const std::optional<Buffer> buffer = overflowed_buffer(tiling, problem);
  if (!buffer) return;
  const CubeTiling acting = clipped(tiling, problem);
  const bool in_l1 = buffer == Buffer::kL1;
  if (in_l1 && problem.shared_input) check_shared_input_fits(problem, acting, source);
  const std::string what = in_l1 ? fmt::format("base {} with depth_a1 {} and depth_b1 {}", list_text(tiling.base),
                                               tiling.inputs[Axis::kM].depth, tiling.inputs[Axis::kN].depth)
                                 : "base " + list_text(tiling.base);
  source.refuse(
      in_l1 ? "tiling" : "tiling.base",
      fmt::format("{} needs {} of {}, which holds {}", what, exact_size_text(footprint(acting, problem)[*buffer]),
                  buffer == Buffer::kBiasTable ? "the bias table" : name_of(*buffer),
                  exact_size_text(problem.buffer_size[*buffer])),
      fitting_remedy(problem, tiling, *buffer) +
          (problem.staging == Staging::kPairedChunks ? ", with single_core left out or of the same m and n" : ""));
}

}  // namespace

std::string list_text(const Mnk& size) { return fmt::format("[{}, {}, {}]", size.m, size.n, size.k); }

void check_given_tiling(const TilingProblem& problem, const Tiling& given, const SourceMap& source) {
  if (given.cores > problem.aics) {
    source.refuse("tiling.cores", fmt::format("the chip has {} AICs, not {}", problem.aics, *given.cores),
                  fmt::format("Use at most {}", problem.aics));
  }
  const Mnk granule = problem.base_granule();
  if (given.base && *given.base != rounded_up_to(*given.base, granule)) {
    source.refuse("tiling.base",
                  fmt::format("{} is not whole fractals, which here means multiples of {}", list_text(*given.base),
                              list_text(granule)),
                  "Use " + list_text(rounded_up_to(*given.base, granule)));
  }
}

void check_tiling(const TilingProblem& problem, const CubeTiling& tiling, const SourceMap& source) {
  if (problem.staging == Staging::kChunks) {
    for (const Axis axis : kAxes) check_chunks(tiling, axis, source);
  }
  const CubeTiling acting = clipped(tiling, problem);
  check_nz_block(problem, tiling.block, source);
  check_buffers(problem, tiling, source);
  check_mmad_size(acting.base, source);
  if (problem.staging == Staging::kChunks) {
    for (const Axis axis : kAxes) check_wide_chunks(acting, tiling, axis, source);
  }
  if (problem.staging == Staging::kPairedChunks) check_block_is_one_tile(acting, problem, tiling, source);
  if (problem.staging != Staging::kBaseTiles) check_steps_in_phase(acting, source);
}

}  // namespace cubesim
