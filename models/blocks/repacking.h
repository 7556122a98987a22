// The AIVs turn an ND operand into NZ, so that the cubes need not read its awkward rows.
#pragma once

#include <cstdint>

#include "models/blocks/core_resources.h"
#include "models/blocks/matrix_layout.h"

namespace cubesim {

// In stored rows and columns. The columns are whole strips, and twice the piece fits UB.
struct RepackedPiece {
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  bool operator==(const RepackedPiece&) const = default;
};

struct RepackingPlan {
  MatrixLayout from;
  MatrixLayout to;
  DType dtype = DType::kFp16;
  std::int64_t batch = 1;
  RepackedPiece piece;
  Cycles per_piece;
};

// This AIV's run of the pieces. Nothing is double-buffered: each piece waits until the last is written.
void repack(const RepackingPlan& plan, std::int64_t share, std::int64_t sharers, InstructionSink& sink,
            CoreResources& resources);

}  // namespace cubesim
