// An AIV's work on a finished tile: fetch its rows into UB, apply the epilogue, and write them to C.
#pragma once

#include "models/blocks/tile_walk.h"
#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

// The least of UB that a path needs. Through GM, a tile is worked on in pieces of as little as one row.
Bytes least_ub_needed(const MatmulJob& job, VectorPath path);

// On the direct path: where an AIV's rows of a tile arrive.
LocalSpan landing_span(const MatmulJob& job, const Tile& tile);

class VectorStage {
 public:
  // `sharers` AIVs split each tile's rows, and this one takes share `share`.
  VectorStage(const MatmulJob& job, InstructionSink& sink, int share, int sharers);

  void start() const;
  void process(const Tile& tile) const;
  void finish() const;

 private:
  [[nodiscard]] bool adds() const { return job_.schedule.epilogue == Epilogue::kAdd; }
  [[nodiscard]] bool computes() const { return job_.schedule.epilogue != Epilogue::kNone; }
  void process_through_gm(const Tile& tile, Extent rows) const;
  void process_in_place(const Tile& tile, Extent rows, Bytes offset) const;
  void compute(const LocalSpan& x, const LocalSpan& addend, const LocalSpan& y) const;
  void sync(Pipe from, Pipe to) const;

  const MatmulJob& job_;
  InstructionSink& sink_;
  int share_;
  int sharers_;
  std::int64_t piece_rows_ = 0;
  Bytes buffer_;  // UB holds the input, the output and the addend, this far apart.
};

}  // namespace cubesim
