// The AIVs' part in a split K: zeroing C beforehand, or adding up partial sums afterwards.
#pragma once

#include <cstdint>

#include "models/blocks/block_order.h"
#include "models/blocks/core_resources.h"

namespace cubesim {

// Some matrices of a workspace, whose sum is a part of C.
struct PartialSums {
  std::int64_t first = 0;
  std::int64_t copies = 1;
  std::int64_t spacing = 1;
  GridPoint origin;  // The element of C that each begins with.

  [[nodiscard]] GmRegion region(const MatrixLayout& workspace, std::int64_t copy, const Block& part) const {
    const Extent& rows = part.extent[Axis::kM];
    const Extent& columns = part.extent[Axis::kN];
    return workspace.region(first + copy * spacing, {rows.begin - origin.m, rows.size},
                            {columns.begin - origin.n, columns.size});
  }
};

// What the cube accumulates in.
constexpr DType accumulator_for(DType input) { return is_integer(input) ? DType::kInt32 : DType::kFp32; }

// One AIV's share of a block: some rows, or part of a row if there are too few. It may be empty.
Block share_of(Block block, std::int64_t share, std::int64_t sharers);

// No AIV goes on until all have written what they were told to.
void meet_all_aivs(InstructionSink& sink, std::uint8_t flag);

struct ReductionPlan {
  MatrixLayout workspace;
  MatrixLayout c;
  DType summed = DType::kFp32;
  DType result = DType::kFp16;
  Bytes ub;
  Cycles per_piece;
  bool fetches_copies_together = true;  // Otherwise each is added before the next is asked for.
};

// Works piece by piece, in the two halves of UB by turns: fetch, add, cast, and write to C.
class Reduction {
 public:
  Reduction(const ReductionPlan& plan, InstructionSink& sink, CoreResources& resources);

  void start() const;
  void run(const PartialSums& sums, const Block& part);
  void finish() const;

 private:
  void run_piece(const PartialSums& sums, const Block& piece, std::int64_t addends);
  void sync(Pipe from, Pipe to) const;
  [[nodiscard]] std::uint8_t free_flag(int half) const { return static_cast<std::uint8_t>(first_free_flag_ + half); }

  const ReductionPlan& plan_;
  InstructionSink& sink_;
  PerPipe<PerPipe<std::uint8_t>> flags_{};
  int first_free_flag_;
  int half_ = 0;
};

// Writes zeros over this AIV's share of each matrix of C.
void zero_result(const ReductionPlan& plan, std::int64_t batch, std::int64_t share, std::int64_t sharers,
                 InstructionSink& sink, CoreResources& resources);

}  // namespace cubesim
