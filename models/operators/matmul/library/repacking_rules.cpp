// A2: which operands the AIVs repack before the cubes start, and in what pieces.
#include <algorithm>

#include "models/operators/matmul/library/choice.h"

namespace cubesim::library {
namespace {

bool has_awkward_rows(const TilingProblem& problem, Axis axis) {
  const std::int64_t length = row_length(problem, axis);
  const Bytes row = size_of(problem.dtype()) * length;
  if (is_handy_row(row.count)) return false;
  if (length > kLongestRow) return true;
  if (is_multiple_of(problem, length, 256_B)) return false;
  const bool is_narrow = row <= 192_B || (row <= 384_B && length % 2 == 0) || (row <= 512_B && length % 4 == 0);
  if (row_count(problem, axis) > 8192 && length > 1 && is_narrow) return true;
  return problem.dtype() != DType::kFp32 && (problem.dtype() != DType::kHf32 || row >= 512_B);
}

// Rows that are a multiple of 32 KiB apart get in each other's way.
bool rows_of_b_conflict(const TilingProblem& problem) {
  const auto [m, n, k] = problem.shape;
  const bool has_24_cores = problem.aics >= 24;
  if (!is_16_bit(problem)) return false;
  if (!is_transposed(problem, Axis::kN)) return n % 16384 == 0 && m >= (has_24_cores ? 4096 : 4097) && k >= 6656;
  return only_b_is_transposed(problem) && k == 16384 && is_within(m, 4096, 4480) && n >= 7168 && has_24_cores;
}

}  // namespace

PerAxis<bool> operands_to_repack(const TilingProblem& problem) {
  return {{is_nd(problem, Axis::kM) && has_awkward_rows(problem, Axis::kM),
           is_nd(problem, Axis::kN) && (has_awkward_rows(problem, Axis::kN) || rows_of_b_conflict(problem))}};
}

RepackedPiece repacked_piece(const TilingProblem& problem, Axis axis, std::int64_t aivs) {
  const std::int64_t c0 = c0_of(problem.dtype());
  const std::int64_t rows = whole_fractals(row_count(problem, axis));
  const std::int64_t columns = round_up(row_length(problem, axis), c0);
  const std::int64_t room = elements_in(problem, (problem.buffer_size[Buffer::kUb] - 256_B) / 2);
  const auto fitted = [&](std::int64_t height, std::int64_t width) {
    width = std::min(width, round_down(room, c0));
    return RepackedPiece{std::min(height, room / width), width};
  };
  if (columns % 16384 == 0 && rows >= 7168 && is_16_bit(problem) && aivs >= 48) return fitted(96, 512);
  if (columns <= elements_in(problem, 2_KiB)) {
    const std::int64_t share = ceil_div(rows, aivs);
    return fitted(std::max(ceil_div(share, ceil_div(share, fitted(rows, columns).rows)), kFractalRows), columns);
  }
  // The piece that leaves the fewest AIVs idle in the last round.
  RepackedPiece best = fitted(kFractalRows, elements_in(problem, 4_KiB));
  std::int64_t most_busy = 0;
  for (const Bytes row : {6_KiB, 4_KiB, 2_KiB}) {
    std::int64_t width = std::min(columns, elements_in(problem, row));
    if (is_within(columns % width, 1, elements_in(problem, 512_B) - 1))
      width = round_up(ceil_div(columns, columns / width), c0);
    for (std::int64_t height = room / width; height > kFractalRows; --height) {
      const std::int64_t busy = (ceil_div(rows, height) * ceil_div(columns, width) - 1) % aivs + 1;
      if (busy <= most_busy) continue;
      most_busy = busy;
      best = {height, width};
    }
  }
  return best;
}

}  // namespace cubesim::library
