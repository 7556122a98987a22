// The AIC of a quantised or grouped product: where its chunks come from, and where its tiles go.
#include "models/blocks/buffer_ring.h"
#include "models/operators/matmul/staged/staged_job.h"

namespace cubesim::staged {
namespace {

class StagedCube final : public InputFeed, public TileOutput {
 public:
  StagedCube(const Job& job, std::int64_t aic, InstructionSink& sink, InputFeed* aiv_feed)
      : job_(job),
        aic_(aic),
        sink_(sink),
        cube_(job, aic, sink, resources_, *this, aiv_feed != nullptr ? aiv_feed : this),
        factors_(sink, resources_, Buffer::kL1, {fixpipe_has_factors() ? kFixpipeFactor * job.tiling.base.n : 0_B},
                 Pipe::kMte2, Pipe::kFix) {
    for (const Axis axis : kAxes) {
      if (job.stages.scaler == Scaler::kCube)
        mx_scales_[axis] = resources_.reserve(Buffer::kL1, kMxScalesInL1 * along(job.tiling.base, axis));
    }
  }

  void run() {
    const Unpacking unpacking = job_.stages.unpacking;
    const std::unique_ptr<BlockMmad> loop = job_.make_loop(cube_);
    sink_.emit(ScalarWork{job_.costs.start_up, ScalarPurpose::kStartUp});
    if (job_.lanes > 0) sink_.emit(ScalarWork{job_.mixed_start_up});
    if (unpacking == Unpacking::kSplitA || unpacking == Unpacking::kWidenFirst)
      sink_.emit(CrossCoreWait{kWeightsReady});
    loop->start();
    unpacking == Unpacking::kWidenThroughGm ? run_waves(*loop) : run_ahead(*loop);
    factors_.finish();
    loop->finish();
  }

  std::optional<GmRegion> source_of(Axis axis, std::int64_t batch, const Chunk& chunk,
                                    const LocalSpan& /*target*/) override {
    if (job_.stages.scaler == Scaler::kCube) copy_mx_scales(axis, batch, chunk);
    const MatrixLayout& matrix = job_.inputs[axis];
    if (axis == Axis::kN && job_.stages.unpacking == Unpacking::kWidenIntoL1) {
      if (!job_.fills_l1_ahead()) sink_.emit(CrossCoreSet{Pipe::kMte2, kWeightsUsed});
      if (job_.fills_l1_ahead() && std::exchange(has_chunk_, true)) sink_.emit(CrossCoreSet{Pipe::kMte1, kWeightsUsed});
      sink_.emit(CrossCoreWait{kWeightsReady});
      return std::nullopt;
    }
    if (axis == Axis::kN && job_.stages.unpacking == Unpacking::kWidenThroughGm)
      return job_.region_of(matrix, axis, panel_, {chunk.outer.begin - panel_begin_, chunk.outer.size}, chunk.k);
    return job_.region_of(matrix, axis, batch, chunk.outer, chunk.k);
  }

  void store(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) override {
    if (job_.stages.scaler == Scaler::kAivs) return hand_over(tile, l0c, unit_flag);
    const Extent& columns = tile.extent[Axis::kN];
    Fixpipe fixpipe{l0c, job_.c.region(job_.batch_of_rows(tile.batch), tile.extent[Axis::kM], columns), unit_flag};
    if (!fixpipe_has_factors()) return sink_.emit(fixpipe);
    fixpipe.scale = factors_.claim(kFixpipeFactor * columns.size);
    sink_.emit(
        CopyIn{job_.scales[Axis::kN].region(tile.batch, {0, 1}, {2 * columns.begin, 2 * columns.size}), fixpipe.scale});
    factors_.publish();
    sink_.emit(fixpipe);
    factors_.release();
  }

 private:
  [[nodiscard]] bool fixpipe_has_factors() const {
    return job_.stages.scaler == Scaler::kFixpipe && job_.scales[Axis::kN].rows > 0;
  }

  void read_groups(BlockCursor& blocks) const {
    const std::int64_t groups = blocks.take_groups_read();
    if (job_.is_grouped() && groups > 0) sink_.emit(ScalarWork{job_.per_group * static_cast<double>(groups)});
  }

  void run_ahead(BlockMmad& loop) {
    BlockCursor blocks(job_, aic_);
    std::optional<Block> block = blocks.next();
    for (read_groups(blocks); block; read_groups(blocks)) {
      const std::optional<Block> following = blocks.next();
      loop.run(*block, following);
      block = following;
    }
  }

  // Every AIC takes part in every wave, so that the flags of all groups stay in step.
  void run_waves(BlockMmad& loop) {
    std::int64_t awaited = -kPanelSlots;
    for (Waves waves(job_); waves.advance();) ++awaited;
    BlockCursor blocks(job_, aic_);
    for (Waves waves(job_); waves.advance();) {
      const std::optional<Block> block = blocks.next();
      read_groups(blocks);
      sink_.emit(CrossCoreWait{kWeightsReady});
      if (block) {
        panel_ = waves.place_of(*block);
        panel_begin_ = block->extent[Axis::kN].begin;
        loop.run(*block, std::nullopt);
      }
      if (waves.number() < awaited) sink_.emit(CrossCoreSet{Pipe::kMte2, kWeightsUsed});
    }
  }

  // They come in longer chunks than the data, and go to L0 with it.
  void copy_mx_scales(Axis axis, std::int64_t batch, const Chunk& chunk) const {
    const MatrixLayout& scales = job_.scales[axis];
    const std::int64_t reach = kMxScalesInL1.count * kMxBlock;
    const std::int64_t side = along(job_.tiling.base, axis);
    for (std::int64_t part = ceil_div(chunk.k.begin, reach); part * reach < chunk.k.begin + chunk.k.size; ++part) {
      for (std::int64_t tile = 0; tile * side < chunk.outer.size; ++tile) {
        const Extent rows = chunk.outer.piece(tile, side);
        sink_.emit(CopyIn{scales.region(axis == Axis::kM ? job_.batch_of_rows(batch) : batch, rows,
                                        Extent{0, scales.cols}.piece(part, kMxScalesInL1.count)),
                          {Buffer::kL1, mx_scales_[axis], kMxScalesInL1 * rows.size}});
      }
    }
  }

  void hand_over(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) {
    if (handed_over_ >= job_.slots) sink_.emit(CrossCoreWait{kTileTaken});
    const std::int64_t slot = handed_over_++ % job_.slots;
    if (job_.lands_in_ub) {
      sink_.emit(FixpipeToUb{l0c, job_.landing(slot, tile), unit_flag});
    } else {
      sink_.emit(Fixpipe{
          l0c,
          job_.sums.region(aic_ * job_.slots + slot, {0, tile.extent[Axis::kM].size}, {0, tile.extent[Axis::kN].size}),
          unit_flag});
    }
    sink_.emit(CrossCoreSet{Pipe::kFix, kTileStored});
  }

  const Job& job_;
  std::int64_t aic_;
  InstructionSink& sink_;
  CoreResources resources_;
  CubeCore cube_;
  BufferRing factors_;
  PerAxis<Bytes> mx_scales_{};
  bool has_chunk_ = false;
  std::int64_t panel_ = 0;
  std::int64_t panel_begin_ = 0;
  std::int64_t handed_over_ = 0;
};

}  // namespace

void run_blocks(const Job& job, std::int64_t aic, InstructionSink& sink, InputFeed* aiv_feed) {
  StagedCube(job, aic, sink, aiv_feed).run();
}

}  // namespace cubesim::staged
