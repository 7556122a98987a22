#include "models/blocks/tiling/cube_tiling.h"

#include <algorithm>

namespace cubesim {
namespace {

// Absurd sizes saturate, so that they are refused as too large and do not wrap round.
Bytes saturating_bytes(Bytes size, std::int64_t times) {
  constexpr std::int64_t kMost = std::int64_t{1} << 60;
  return {size.count > kMost / times ? kMost : size.count * times};
}

void clip_input(CubeTiling& tiling, const TilingProblem& problem, Axis axis) {
  InputTiling& input = tiling.inputs[axis];
  // A depth below one chunk is refused once the tiling is complete, and counts as one chunk until then.
  const std::int64_t slots = std::max<std::int64_t>(1, input.depth / input.step / input.step_k);
  input.step = std::min(input.step, tiling.tiles_along(axis));
  input.step_k = std::min(input.step_k, tiling.k_steps());
  if (problem.staging != Staging::kBaseTiles) input.depth = slots * input.chunk_tiles();
  if (problem.shared_input == axis) input.depth = tiling.tiles_along(axis) * tiling.k_steps();
}

}  // namespace

Mnk TilingProblem::round_shape() const {
  if (l2_tiling.form != L2Tiling::Form::kRounds) return shape;
  const Mnk granule = base_granule();
  return {std::min(shape.m, round_up(ceil_div(shape.m, l2_tiling.along_m), granule.m)),
          std::min(shape.n, round_up(ceil_div(shape.n, l2_tiling.along_n), granule.n)), shape.k};
}

bool TilingProblem::stays_in_l2(Axis axis) const {
  return width_of(dtype()) * along(round_shape(), axis) * shape.k <= l2_size - l2_size / 4;
}

Mnk TilingProblem::base_granule() const {
  const Mnk nz = nz_granule();
  const bool k_is_never_a_height = rows_run_along_k(Axis::kM) && rows_run_along_k(Axis::kN);
  return {std::max(kFractalRows, nz.m), std::max(kFractalRows, nz.n),
          std::max({c0_of(dtype()), nz.k, k_is_never_a_height ? 1 : kFractalRows})};
}

Mnk TilingProblem::nz_granule() const {
  Mnk granule{1, c.format == Format::kNz ? kFractalRows : 1, 1};
  for (const Axis axis : kAxes) {
    if (inputs[axis].format != Format::kNz) continue;
    const std::int64_t c0 = std::max(c0_of(dtype()), axis == Axis::kN ? narrow_strip : 0);
    along(granule, axis) = rows_run_along_k(axis) ? kFractalRows : std::max(kFractalRows, c0);
    granule.k = std::max({granule.k, c0_of(dtype()), rows_run_along_k(axis) ? c0 : kFractalRows});
  }
  return granule;
}

Tiling as_keys(const CubeTiling& tiling) {
  const InputTiling& a = tiling.inputs[Axis::kM];
  const InputTiling& b = tiling.inputs[Axis::kN];
  return {tiling.cores, tiling.block, tiling.base,        a.step,      b.step, a.step_k, b.step_k, a.depth, b.depth,
          a.l0_buffers, b.l0_buffers, tiling.l0c_buffers, tiling.order};
}

CubeTiling clipped(CubeTiling tiling, const TilingProblem& problem) {
  const Mnk granule = problem.base_granule();
  const Mnk round = problem.round_shape();
  tiling.block.k = std::min(tiling.block.k, problem.shape.k);
  tiling.base.k = std::min(tiling.base.k, round_up(problem.shape.k, granule.k));
  for (const Axis axis : kAxes) {
    along(tiling.block, axis) = std::min(along(tiling.block, axis), along(round, axis));
    along(tiling.base, axis) =
        std::min(along(tiling.base, axis), round_up(along(problem.shape, axis), along(granule, axis)));
    clip_input(tiling, problem, axis);
  }
  if (problem.staging != Staging::kPairedChunks) {
    std::int64_t& for_a = tiling.inputs[Axis::kM].l0_buffers;
    std::int64_t& for_b = tiling.inputs[Axis::kN].l0_buffers;
    for_a = for_b = std::min(for_a, for_b);
  }
  return tiling;
}

std::int64_t blocks_per_round(const TilingProblem& problem, const Mnk& block) {
  const Mnk round = problem.round_shape();
  return problem.batch * ceil_div(round.m, block.m) * ceil_div(round.n, block.n) * ceil_div(round.k, block.k);
}

Bytes l1_beside_inputs(const TilingProblem& problem, const Mnk& base) {
  const Bytes bias = problem.bias ? size_of(*problem.bias) : 0_B;
  return problem.scales_in_l1[Axis::kM] * base.m + (problem.scales_in_l1[Axis::kN] + bias) * base.n;
}

Bytes l1_tile_bytes(const TilingProblem& problem, const Mnk& base, Axis axis) {
  const std::int64_t padding = problem.rows_run_along_k(axis) ? 1 : c0_of(problem.dtype());
  return saturating_bytes(width_of(problem.dtype()) * round_up(along(base, axis), padding), base.k);
}

PerBuffer<Bytes> footprint(const CubeTiling& tiling, const TilingProblem& problem) {
  PerBuffer<Bytes> used{};
  const Mnk& base = tiling.base;
  for (const Axis axis : kAxes) {
    const InputTiling& input = tiling.inputs[axis];
    used[axis == Axis::kM ? Buffer::kL0A : Buffer::kL0B] =
        saturating_bytes(width_of(problem.dtype()) * along(base, axis) * input.l0_buffers, base.k);
    used[Buffer::kL1] += saturating_bytes(l1_tile_bytes(problem, base, axis), input.depth);
  }
  used[Buffer::kL0C] = saturating_bytes(kAccumulatorBytes * base.m * tiling.l0c_buffers, base.n);
  if (problem.bias) used[Buffer::kBiasTable] = kAccumulatorBytes * base.n;
  used[Buffer::kL1] += l1_beside_inputs(problem, base);
  return used;
}

std::optional<Buffer> overflowed_buffer(const CubeTiling& tiling, const TilingProblem& problem) {
  const PerBuffer<Bytes> used = footprint(clipped(tiling, problem), problem);
  for (const Buffer buffer : {Buffer::kL0A, Buffer::kL0B, Buffer::kL0C, Buffer::kBiasTable, Buffer::kL1}) {
    if (used[buffer] > problem.buffer_size[buffer]) return buffer;
  }
  return std::nullopt;
}

}  // namespace cubesim
