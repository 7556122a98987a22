// What happens around each tile, which depends on the mode and not on the template.
#pragma once

#include "models/blocks/tile_walk.h"
#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

// By itself, it writes each tile to GM.
class TileOutput {
 public:
  TileOutput(const MatmulJob& job, InstructionSink& sink) : job_(job), sink_(sink) {}
  virtual ~TileOutput() = default;

  virtual void before_tile() {}

  virtual void store(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) {
    sink_.emit(Fixpipe{l0c, job_.output_region(tile, tile.extent[Axis::kM]), unit_flag,
                       job_.splits_k() && !job_.uses_workspace()});
  }

 protected:
  [[nodiscard]] const MatmulJob& job() const { return job_; }
  [[nodiscard]] InstructionSink& sink() const { return sink_; }

 private:
  const MatmulJob& job_;
  InstructionSink& sink_;
};

}  // namespace cubesim
