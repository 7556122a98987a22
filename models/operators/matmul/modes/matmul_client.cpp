// An AIV that calls the Matmul API. Under KFC its calls post messages; under dual-master only their flags remain.
#include "models/blocks/vector_stage.h"
#include "models/operators/matmul/modes/modes.h"
#include "models/operators/matmul/modes/protocol.h"

namespace cubesim {
namespace {

class MatmulClient {
 public:
  MatmulClient(const MatmulJob& job, const CoreId& core, InstructionSink& sink)
      : job_(job),
        core_(core),
        sink_(sink),
        together_(group_calls_together(job)),
        uses_kfc_(job.schedule.mode == Mode::kKfc),
        caller_lane_(together_ ? 0 : core.lane),
        ring_(job, core.group, core.lane, sink),
        stage_(job, sink, resources_, together_ ? core.lane : 0, together_ ? job.lanes : 1) {}

  void run() {
    if (uses_kfc_) ring_.connect();
    if (job_.zeroes_c()) zero_c(job_, core_, sink_, resources_);
    stage_.start();
    if (job_.schedule.iterate == Iterate::kAll) {
      iterate_all();
    } else {
      BlockOrder::Cursor blocks = blocks_of_lane(caller_lane_);
      while (const std::optional<Block> block = blocks.next()) iterate_tiles(*block);
    }
    stage_.finish();
    if (uses_kfc_) ring_.post(true);
    sink_.emit(PipeBarrier{});
  }

 private:
  [[nodiscard]] BlockOrder::Cursor blocks_of_lane(int lane) const {
    return job_.blocks.blocks_of(core_.group * job_.problem.callers_per_aic + lane);
  }

  // An asynchronous caller starts the next product before it waits for the last, and works on that one meanwhile.
  void iterate_all() {
    BlockOrder::Cursor blocks = blocks_of_lane(caller_lane_);
    BlockOrder::Cursor partners = blocks_of_lane(1 - caller_lane_);
    bool is_pending = false;
    std::optional<Block> pending;
    while (true) {
      const std::optional<Block> block = blocks.next();
      const bool must_keep_up = posts_fake_requests(job_) && partners.next();
      if (!block && !must_keep_up) break;
      request();
      if (!job_.schedule.async) {
        collect(block);
      } else if (is_pending) {
        collect(pending);
      }
      is_pending = job_.schedule.async;
      pending = block;
    }
    if (is_pending) collect(pending);
  }

  void collect(const std::optional<Block>& block) {
    await_done();
    if (!job_.schedule.async) call();  // End.
    if (!block) return;
    TileWalk tiles(job_.tiling, *block);
    while (const std::optional<Tile> tile = tiles.next()) stage_.process(*tile);
  }

  void iterate_tiles(const Block& block) {
    const bool async = job_.schedule.async;
    if (async) request();
    TileWalk tiles(job_.tiling, block);
    for (std::int64_t taken = 0; const std::optional<Tile> tile = tiles.next(); ++taken) {
      if (!async) {
        request();
        call();  // GetTensorC.
      }
      if (!async || taken < kMostAsyncSignals) await_done();
      stage_.process(*tile);
    }
    if (!async) call();  // End.
  }

  void request() {
    if (group_says_ready(job_)) sink_.emit(CrossCoreSet{Pipe::kMte3, kReadyFlag});
    call();
  }

  // When the group calls together, AIV1's Matmul messages are dropped.
  void call() {
    if (uses_kfc_ && core_.lane == caller_lane_) ring_.post();
  }

  void await_done() const { sink_.emit(CrossCoreWait{done_flag(caller_lane_)}); }

  const MatmulJob& job_;
  CoreId core_;
  InstructionSink& sink_;
  bool together_;
  bool uses_kfc_;
  int caller_lane_;
  MessageRing ring_;
  CoreResources resources_;
  VectorStage stage_;
};

}  // namespace

void run_matmul_client(const MatmulJob& job, const CoreId& core, InstructionSink& sink) {
  MatmulClient(job, core, sink).run();
}

}  // namespace cubesim
