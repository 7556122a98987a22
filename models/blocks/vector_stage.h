// An AIV's work on a finished tile: fetch its rows into UB, apply the epilogue, and write them to C.
#pragma once

#include "models/blocks/core_resources.h"
#include "models/blocks/mmad/mmad_plan.h"

namespace cubesim {

// How the AIVs get at the tiles of C that they work on.
enum class VectorPath : std::uint8_t { kNone, kThroughGm, kDirect };

// A product, and what becomes of its tiles.
struct FusedPlan : MmadPlan {
  MatrixLayout c;
  MatrixLayout cube_output;  // C, or a workspace.
  MatrixLayout addend;
  bool uses_workspace = false;

  Epilogue epilogue = Epilogue::kNone;
  Cycles epilogue_per_piece;
  int lanes = 0;  // AIVs at work in each group.
  VectorPath vector_path = VectorPath::kNone;
  bool has_vector_registers = false;

  [[nodiscard]] bool splits_k() const { return tiling.block.k < problem.shape.k; }
  // Where the AIC writes some rows of a block. In the workspace, each slice of a split K has its own copy of C.
  [[nodiscard]] GmRegion output_region(const Block& block, Extent rows) const {
    const std::int64_t slice = uses_workspace ? block.k.begin / tiling.block.k : 0;
    return cube_output.region(slice * problem.batch + block.batch, rows, block.extent[Axis::kN]);
  }
};

// The least of UB that a path needs. Through GM, a tile is worked on in pieces of as little as one row.
Bytes least_ub_needed(const FusedPlan& plan, VectorPath path);

// On the direct path: where an AIV's rows of a tile arrive.
LocalSpan landing_span(const FusedPlan& plan, const Tile& tile);

class VectorStage {
 public:
  // It takes all of UB. `sharers` AIVs split each tile's rows, and this one takes share `share`.
  VectorStage(const FusedPlan& plan, InstructionSink& sink, CoreResources& resources, int share, int sharers);

  void start() const;
  void process(const Tile& tile) const;
  void finish() const;

 private:
  [[nodiscard]] bool adds() const { return plan_.epilogue == Epilogue::kAdd; }
  [[nodiscard]] bool computes() const { return plan_.epilogue != Epilogue::kNone; }
  void process_through_gm(const Tile& tile, Extent rows) const;
  void process_in_place(const Tile& tile, Extent rows, Bytes offset) const;
  void compute(const LocalSpan& x, const LocalSpan& addend, const LocalSpan& y) const;
  void set(Pipe from, Pipe to) const { sink_.emit(SetFlag{from, to, flags_[from][to]}); }
  void wait(Pipe from, Pipe to) const { sink_.emit(WaitFlag{from, to, flags_[from][to]}); }
  void sync(Pipe from, Pipe to) const;

  const FusedPlan& plan_;
  InstructionSink& sink_;
  int share_;
  int sharers_;
  PerPipe<PerPipe<std::uint8_t>> flags_{};
  std::int64_t piece_rows_ = 0;
  Bytes buffer_;  // UB holds the input, the output and the addend, this far apart.
};

}  // namespace cubesim
