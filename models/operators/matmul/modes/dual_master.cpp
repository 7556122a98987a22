// Dual-master on the AIC: it runs the kernel's own code, and meets its AIVs at two flags for each product.
#include "models/operators/matmul/modes/modes.h"
#include "models/operators/matmul/modes/protocol.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {

void run_dual_master_aic(const MatmulJob& job, const CoreId& core, InstructionSink& sink) {
  GmOutput output(job, sink);
  CoreResources resources;
  CubeCore cube(job, core.index, sink, resources, output);
  const std::unique_ptr<BlockMmad> loop = job.kind->make_loop(job, cube);
  sink.emit(ScalarWork{job.costs.start_up, ScalarPurpose::kStartUp});
  loop->start();
  BlockOrder::Cursor blocks = job.blocks.blocks_of(core.index);
  while (const std::optional<Block> block = blocks.next()) {
    if (group_says_ready(job)) sink.emit(CrossCoreWait{kReadyFlag});
    loop->run(*block, std::nullopt);
    sink.emit(CrossCoreSet{Pipe::kFix, done_flag(0)});
  }
  loop->finish();
}

}  // namespace cubesim
