// The AIC runs the kernel alone. With an epilogue, its AIVs walk the same tiles, and flags set by hand keep them in
// step.
#include "models/blocks/vector_stage.h"
#include "models/operators/matmul/modes/modes.h"
#include "models/operators/matmul/modes/protocol.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {
namespace {

// How far the AIC may be ahead of its AIVs. UB holds one tile; through GM, only the flag's counter sets a limit.
std::int64_t tiles_in_flight(const MatmulJob& job) { return job.vector_path == VectorPath::kDirect ? 1 : 8; }

class FusedOutput final : public GmOutput {
 public:
  using GmOutput::GmOutput;

  void store(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) override {
    if (stored_++ >= tiles_in_flight(job())) sink().emit(CrossCoreWait{kTileTakenFlag});
    if (job().vector_path == VectorPath::kDirect) {
      sink().emit(FixpipeToUb{l0c, landing_span(job(), tile), unit_flag});
    } else {
      GmOutput::store(tile, l0c, unit_flag);
    }
    sink().emit(CrossCoreSet{Pipe::kFix, kTileStoredFlag});
  }

 private:
  std::int64_t stored_ = 0;
};

std::int64_t tiles_of_caller(const MatmulJob& job, std::int64_t caller) {
  std::int64_t tiles = 0;
  BlockOrder::Cursor blocks = job.blocks.blocks_of(caller);
  while (const std::optional<Block> block = blocks.next()) tiles += TileWalk(job.tiling, *block).size();
  return tiles;
}

}  // namespace

void run_cube_only_aic(const MatmulJob& job, const CoreId& core, InstructionSink& sink) {
  GmOutput plain(job, sink);
  FusedOutput fused(job, sink);
  CoreResources resources;
  CubeCore cube(job, core.index, sink, resources, job.vector_path == VectorPath::kNone ? plain : fused);
  const std::unique_ptr<BlockMmad> loop = job.kind->make_loop(job, cube);
  sink.emit(ScalarWork{job.costs.start_up, ScalarPurpose::kStartUp});
  if (job.zeroes_c()) sink.emit(CrossCoreWait{kReadyFlag});
  loop->start();
  BlockOrder::Cursor blocks = job.blocks.blocks_of(core.index);
  for (std::optional<Block> block = blocks.next(), following; block; block = following) {
    following = blocks.next();
    loop->run(*block, following);
  }
  if (job.reduces_slices()) sink.emit(CrossCoreSet{Pipe::kFix, kTileStoredFlag});
  loop->finish();
}

void run_cube_only_aiv(const MatmulJob& job, const CoreId& core, InstructionSink& sink) {
  CoreResources resources;
  const VectorStage stage(job, sink, resources, core.lane, job.lanes);
  // The AIC waits for no flag after its last tile, so the last ones are not sent.
  std::int64_t flags_awaited = tiles_of_caller(job, core.group) - tiles_in_flight(job);
  stage.start();
  BlockOrder::Cursor blocks = job.blocks.blocks_of(core.group);
  while (const std::optional<Block> block = blocks.next()) {
    TileWalk tiles(job.tiling, *block);
    while (const std::optional<Tile> tile = tiles.next()) {
      sink.emit(CrossCoreWait{kTileStoredFlag});
      stage.process(*tile);
      if (flags_awaited-- > 0) sink.emit(CrossCoreSet{Pipe::kMte3, kTileTakenFlag});
    }
  }
  stage.finish();
  sink.emit(PipeBarrier{});
}

}  // namespace cubesim
