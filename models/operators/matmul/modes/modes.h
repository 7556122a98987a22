// The programs of a core group in each mode. The AIC computes the same in all of them; they differ in control alone.
#pragma once

#include "models/blocks/mmad/tile_output.h"
#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

// Writes each tile to GM.
class GmOutput : public TileOutput {
 public:
  GmOutput(const MatmulJob& job, InstructionSink& sink) : job_(job), sink_(sink) {}

  void store(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) override {
    sink_.emit(Fixpipe{l0c, job_.output_region(tile, tile.extent[Axis::kM]), unit_flag,
                       job_.splits_k() && !job_.uses_workspace});
  }

 protected:
  [[nodiscard]] const MatmulJob& job() const { return job_; }
  [[nodiscard]] InstructionSink& sink() const { return sink_; }

 private:
  const MatmulJob& job_;
  InstructionSink& sink_;
};

void run_cube_only_aic(const MatmulJob& job, const CoreId& core, InstructionSink& sink);
void run_cube_only_aiv(const MatmulJob& job, const CoreId& core, InstructionSink& sink);

void run_split_k_aiv(const MatmulJob& job, const CoreId& core, InstructionSink& sink);
// Ends when every AIV has zeroed its share.
void zero_c(const MatmulJob& job, const CoreId& core, InstructionSink& sink, CoreResources& resources);

void run_kfc_server(const MatmulJob& job, const CoreId& core, InstructionSink& sink);
void run_dual_master_aic(const MatmulJob& job, const CoreId& core, InstructionSink& sink);
// An AIV that calls the Matmul API, under KFC or dual-master.
void run_matmul_client(const MatmulJob& job, const CoreId& core, InstructionSink& sink);

}  // namespace cubesim
