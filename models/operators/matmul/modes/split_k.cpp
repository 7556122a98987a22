// What a split K asks of the AIVs: to zero C before the slices add to it, or in CATLASS to add up their copies of it.
#include "models/blocks/reduction.h"
#include "models/operators/matmul/modes/modes.h"
#include "models/operators/matmul/modes/protocol.h"

namespace cubesim {
namespace {

ReductionPlan reduction_plan(const MatmulJob& job) {
  const TilingProblem& problem = job.problem;
  return {
      job.cube_output,       job.c, accumulator_for(problem.dtype()), problem.c.dtype, problem.buffer_size[Buffer::kUb],
      job.epilogue_per_piece};
}

void add_up_slices(const MatmulJob& job, const CoreId& core, InstructionSink& sink, CoreResources& resources) {
  const TilingProblem& problem = job.problem;
  const ReductionPlan plan = reduction_plan(job);
  Reduction reduction(plan, sink, resources);
  sink.emit(CrossCoreWait{kTileStoredFlag});
  meet_all_aivs(sink, kMeetingFlag);
  reduction.start();
  Block part = share_of({0, {{Extent{0, problem.shape.m}, Extent{0, problem.shape.n}}}}, core.index,
                        job.tiling.cores * job.lanes);
  for (; part.batch < problem.batch; ++part.batch)
    reduction.run({part.batch, ceil_div(problem.shape.k, job.tiling.block.k), problem.batch}, part);
  reduction.finish();
}

}  // namespace

void zero_c(const MatmulJob& job, const CoreId& core, InstructionSink& sink, CoreResources& resources) {
  zero_result(reduction_plan(job), job.problem.batch, core.index, job.tiling.cores * job.lanes, sink, resources);
  meet_all_aivs(sink, kMeetingFlag);
}

void run_split_k_aiv(const MatmulJob& job, const CoreId& core, InstructionSink& sink) {
  CoreResources resources;
  if (job.reduces_slices()) {
    add_up_slices(job, core, sink, resources);
  } else {
    zero_c(job, core, sink, resources);
    sink.emit(CrossCoreSet{Pipe::kMte3, kReadyFlag});
  }
  sink.emit(PipeBarrier{});
}

}  // namespace cubesim
