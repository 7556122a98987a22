// The programs of the library's kernels. An AIC and its AIVs walk the same calls, and meet at each handover.
#include <algorithm>
#include <memory>
#include <utility>

#include "models/blocks/mmad/block_mmad.h"
#include "models/operators/matmul/library/library_job.h"
#include "models/operators/matmul/modes/protocol.h"
#include "models/operators/matmul/tensors.h"

namespace cubesim::library {
namespace {

// An AIV's half of a tile, in one of the slots of UB.
LocalSpan landing_slot(const Job& job, const PartialSums& slot, const Block& tile) {
  const Bytes row = size_of(job.problem.c.dtype) * round_up(tile.extent[Axis::kN].size, 32);
  return {Buffer::kUb, 32_B * (job.reduction.ub.count / job.in_flight / 32) * slot.first,
          row * ceil_div(tile.extent[Axis::kM].size, job.lanes)};
}

class CubeSide final : public TileOutput {
 public:
  CubeSide(const Job& job, const CoreId& core, InstructionSink& sink)
      : job_(job), core_(core), sink_(sink), cube_(job, core.index, sink, resources_, *this) {
    const LibraryKernel kernel = job.choice.kernel;
    const bool has_panels = kernel == LibraryKernel::kSingleCoreSplitK || kernel == LibraryKernel::kDeterministicSplitK;
    loop_ = has_panels ? make_panel_loop(cube_) : make_mdl_loop(cube_);
  }

  void run() {
    if (!job_.repackings.empty()) sink_.emit(CrossCoreWait{kReadyFlag});
    sink_.emit(ScalarWork{job_.costs.start_up, ScalarPurpose::kStartUp});
    loop_->start();
    for_each_call(job_, core_.group, [&](const Call& following) {
      run_call(following.block);
      call_ = following;
    });
    run_call(std::nullopt);
    loop_->finish();
  }

  void store(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) override {
    if (call_.target && std::exchange(needs_room_, false)) sink_.emit(CrossCoreWait{kTileTakenFlag});
    if (!call_.target) {
      const GmRegion target = job_.reduction.c.region(tile.batch, tile.extent[Axis::kM], tile.extent[Axis::kN]);
      sink_.emit(Fixpipe{l0c, target, unit_flag, call_.adds});
    } else if (job_.lands_in_ub) {
      sink_.emit(FixpipeToUb{l0c, landing_slot(job_, *call_.target, tile), unit_flag});
    } else {
      sink_.emit(Fixpipe{l0c, call_.target->region(job_.reduction.workspace, 0, tile), unit_flag, call_.adds});
    }
  }

 private:
  void run_call(const std::optional<Block>& following) {
    if (call_.block) loop_->run(*call_.block, following);
    if (!call_.handover) return;
    sink_.emit(CrossCoreSet{Pipe::kFix, kTileStoredFlag});
    needs_room_ = ++handovers_ >= job_.in_flight;
  }

  const Job& job_;
  CoreId core_;
  InstructionSink& sink_;
  CoreResources resources_;
  CubeCore cube_;
  std::unique_ptr<BlockMmad> loop_;
  Call call_;  // It runs once the next one is known.
  std::int64_t handovers_ = 0;
  bool needs_room_ = false;
};

void write_landed_rows(const Job& job, const Handover& handover, int lane, InstructionSink& sink) {
  const Block& tile = handover.part;
  const Extent rows = tile.extent[Axis::kM].piece(lane, ceil_div(tile.extent[Axis::kM].size, job.lanes));
  if (rows.size <= 0) return;
  sink.emit(ScalarWork{job.reduction.per_piece});
  sink.emit(
      CopyOut{landing_slot(job, handover.sums, tile), job.reduction.c.region(tile.batch, rows, tile.extent[Axis::kN])});
}

void take_handovers(const Job& job, const CoreId& core, InstructionSink& sink, CoreResources& resources) {
  std::int64_t awaited = -job.in_flight;  // The AIC asks for no room after its last handover.
  for_each_call(job, core.group, [&](const Call& call) { awaited += call.handover ? 1 : 0; });
  Reduction reduction(job.reduction, sink, resources);
  if (job.has_workspace) reduction.start();
  for_each_call(job, core.group, [&](const Call& call) {
    if (!call.handover) return;
    const Handover& handover = *call.handover;
    sink.emit(CrossCoreWait{kTileStoredFlag});
    if (job.aivs_meet) meet_all_aivs(sink, kMeetingFlag);
    if (job.lands_in_ub) {
      write_landed_rows(job, handover, core.lane, sink);
    } else if (handover.part.extent[Axis::kM].size > 0) {
      reduction.run(handover.sums, share_of(handover.part, handover.share + core.lane, handover.sharers));
    }
    if (awaited-- <= 0) return;
    if (job.aivs_meet) meet_all_aivs(sink, kMeetingFlag);
    sink.emit(CrossCoreSet{Pipe::kMte3, kTileTakenFlag});
  });
  if (job.has_workspace) reduction.finish();
}

void run_vector_side(const Job& job, const CoreId& core, InstructionSink& sink) {
  CoreResources resources;
  for (const RepackingPlan& repacking : job.repackings)
    repack(repacking, core.index, job.tiling.cores * job.lanes, sink, resources);
  if (!job.repackings.empty()) {
    meet_all_aivs(sink, kMeetingFlag);
    sink.emit(CrossCoreSet{Pipe::kMte3, kReadyFlag});
  }
  if (job.has_workspace || job.lands_in_ub) take_handovers(job, core, sink, resources);
  sink.emit(PipeBarrier{});
}

std::int64_t estimate_library_instructions(const Job& job) {
  const auto real = [](std::int64_t count) { return static_cast<double>(count); };
  const CubeTiling& tiling = job.tiling;
  const Mnk& shape = job.problem.shape;
  const double tiles = real(job.problem.batch) * real(tile_count(job.problem, tiling.base.m, tiling.base.n));
  double count = tiles * (24 * real(ceil_div(shape.k, tiling.block.k)) + 12 * real(ceil_div(shape.k, tiling.base.k)));
  for (const RepackingPlan& plan : job.repackings)
    count += 10 * real(plan.batch) *
             real(ceil_div(plan.from.rows, plan.piece.rows) * ceil_div(plan.from.cols, plan.piece.columns));
  if (job.aivs_meet) count += 6 * real(tiling.cores * tiling.cores * job.lanes);
  return static_cast<std::int64_t>(std::min(count + 40 * real(tiling.cores), 1e18));
}

}  // namespace

Workload workload_of(Job job) {
  Workload workload{.tensors = job.tensors, .estimated_instructions = estimate_library_instructions(job)};
  const auto shared = std::make_shared<const Job>(std::move(job));
  for (const CoreId& core : core_groups(shared->tiling.cores, shared->lanes)) {
    workload.programs.push_back({core, [shared, core](InstructionSink& sink) {
                                   if (core.kind == CoreKind::kAiv) return run_vector_side(*shared, core, sink);
                                   CubeSide(*shared, core, sink).run();
                                 }});
  }
  return workload;
}

}  // namespace cubesim::library
