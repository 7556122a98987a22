// What the vendor's operator library picks for a product. The rules are those of MatMulV3's tilers in hicann/ops-nn.
#pragma once

#include <cstdint>
#include <optional>

#include "models/blocks/block_order.h"
#include "models/blocks/repacking.h"
#include "models/operators/matmul/spec.h"
#include "models/operators/matmul/stages.h"

namespace cubesim::library {

struct Choice {
  LibraryKernel kernel = LibraryKernel::kBase;
  CubeTiling tiling;         // Where K is split, a block is what the cube is given at one time.
  Mnk core_share;            // Of single-core split-K: the part of C that one core owns.
  std::int64_t k_slice = 0;  // Of stream-K.
  std::optional<Axis> resident_input;
  std::optional<GridPoint> l2_block;
  Dealing dealing;
  PerAxis<bool> repacks{};
  PerAxis<bool> bypasses_l2{};
  L2Tiling rounds;
  bool staggers_k = false;
  bool uses_one_aiv = false;
};

// The library has one set of rules for A2, and one for chips with a sliding window. A batch gets the plainest kernel.
Choice choose_among_l2_kernels(const TilingProblem& problem, bool has_strips);
Choice choose_among_window_kernels(const TilingProblem& problem, bool has_path_to_ub);
Choice choose_window_without_aivs(const TilingProblem& problem);
// QuantBatchMatmulV3, WeightQuantBatchMatmulV2 and GroupedMatmul.
Choice choose_staged_kernel(const TilingProblem& problem, const MatmulSpec& spec, const Stages& stages,
                            bool slides_window);

// Parts of the first set. Each optional is empty if the kernel is not for this product.
PerAxis<bool> operands_to_repack(const TilingProblem& problem);
RepackedPiece repacked_piece(const TilingProblem& problem, Axis axis, std::int64_t aivs);
Mnk base_tile(const TilingProblem& problem);
// Empty if the product needs L2 blocks and none fits.
std::optional<GridPoint> fitting_l2_block(const TilingProblem& problem, const Mnk& base);
std::optional<Choice> a_in_strips(const TilingProblem& problem, Choice plain);
std::optional<Choice> single_core_split_k(const TilingProblem& problem, Choice plain, bool found_l2_block);
std::optional<Choice> deterministic_split_k(const TilingProblem& problem, Choice plain);

// The terms in which the rules are written.

constexpr std::int64_t round_down(std::int64_t size, std::int64_t multiple) { return size / multiple * multiple; }
constexpr std::int64_t whole_fractals(std::int64_t size) { return round_up(size, kFractalRows); }
constexpr bool is_within(std::int64_t size, std::int64_t least, std::int64_t most) {
  return size >= least && size <= most;
}

inline std::int64_t elements_in(const TilingProblem& problem, Bytes size) {
  return width_of(problem.dtype()).count_in(size);
}
inline std::int64_t elements_in(const TilingProblem& problem, Buffer buffer) {
  return elements_in(problem, problem.buffer_size[buffer]);
}
inline std::int64_t accumulators(const TilingProblem& problem) {
  return problem.buffer_size[Buffer::kL0C].count / kAccumulatorBytes.count;
}
// The longest K step of which two tiles of each input fit L0.
inline std::int64_t longest_k_step(const TilingProblem& problem, std::int64_t m, std::int64_t n) {
  return std::min(elements_in(problem, Buffer::kL0A) / 2 / m, elements_in(problem, Buffer::kL0B) / 2 / n);
}
inline bool is_transposed(const TilingProblem& problem, Axis axis) { return problem.inputs[axis].transpose; }
inline bool only_b_is_transposed(const TilingProblem& problem) {
  return !is_transposed(problem, Axis::kM) && is_transposed(problem, Axis::kN);
}
inline bool only_a_is_transposed(const TilingProblem& problem) {
  return is_transposed(problem, Axis::kM) && !is_transposed(problem, Axis::kN);
}
inline bool is_nd(const TilingProblem& problem, Axis axis) { return problem.inputs[axis].format == Format::kNd; }
inline bool is_16_bit(const TilingProblem& problem) { return size_of(problem.dtype()) == 2_B; }
inline bool is_32_bit(const TilingProblem& problem) { return size_of(problem.dtype()) == 4_B; }
inline std::int64_t row_length(const TilingProblem& problem, Axis axis) {
  return problem.rows_run_along_k(axis) ? problem.shape.k : along(problem.shape, axis);
}
inline std::int64_t row_count(const TilingProblem& problem, Axis axis) {
  return problem.rows_run_along_k(axis) ? along(problem.shape, axis) : problem.shape.k;
}
inline bool is_multiple_of(const TilingProblem& problem, std::int64_t length, Bytes unit) {
  return length % elements_in(problem, unit) == 0;
}
inline std::int64_t tile_count(const TilingProblem& problem, std::int64_t m, std::int64_t n) {
  return ceil_div(problem.shape.m, m) * ceil_div(problem.shape.n, n);
}
// Of A, B and C, for a part of C of this size.
inline Bytes bytes_touched(const TilingProblem& problem, std::int64_t m, std::int64_t n) {
  return width_of(problem.dtype()) * (m + n) * problem.shape.k + size_of(problem.c.dtype) * m * n;
}
// Rows that the cube's own copy turns into NZ at full speed, short as they are.
constexpr bool is_handy_row(std::int64_t size) { return (size <= 256 && size % 32 == 0) || size == 384; }

inline constexpr std::int64_t kLongestRow = 65535;

// One tile to a block, with two chunks of each input in L1.
inline CubeTiling single_tiles(const TilingProblem& problem, const Mnk& base, std::int64_t step_ka,
                               std::int64_t step_kb) {
  return {problem.aics,
          {base.m, base.n, problem.shape.k},
          base,
          {{InputTiling{1, step_ka, 2 * step_ka}, InputTiling{1, step_kb, 2 * step_kb}}}};
}

// Makes a block all of C along the input's axis, and all of the input one chunk.
inline void make_resident(const TilingProblem& problem, Choice& choice, Axis axis) {
  CubeTiling& tiling = choice.tiling;
  along(tiling.block, axis) = along(problem.shape, axis);
  tiling.inputs[axis] = {tiling.tiles_along(axis), tiling.k_steps(), tiling.tiles_along(axis) * tiling.k_steps()};
  tiling.order = axis;
  choice.resident_input = axis;
  choice.kernel = axis == Axis::kM ? LibraryKernel::kAInL1 : LibraryKernel::kBInL1;
}

// The problem as the cubes see it, with the repacked operands in NZ.
TilingProblem as_repacked(TilingProblem problem, const PerAxis<bool>& repacks);
// The rules were written for 16- and 32-bit operands and the vendor's buffers. This is the nearest base of whole
// fractals.
Mnk in_whole_fractals(const TilingProblem& problem, const Mnk& base);
bool can_run(const TilingProblem& problem, const Choice& choice);

}  // namespace cubesim::library
