// Kernels written by hand with the basic API: the three-flag program for one Mmad, and the double-buffered loop.
#include "models/blocks/mmad/block_mmad.h"
#include "models/blocks/mmad/chunk_stream.h"

namespace cubesim {
namespace {

// No buffer is used twice, so there are no backward flags.
class SingleMmad final : public BlockMmad {
 public:
  explicit SingleMmad(CubeCore& core) : core_(core) {}

  void start() override {}

  void run(const Block& block, const std::optional<Block>& /*following*/) override {
    core_.spend(core_.plan().costs.per_call);
    core_.begin_tile(Tile{block}, fractal_row_load_count);
    PerAxis<Chunk> chunks{};
    for (const Axis axis : kAxes) {
      const InputPath& path = core_.input(axis);
      chunks[axis] = path.chunk_at(path.l1_offset(0), block.extent[axis], block.k);
      path.copy(block.batch, chunks[axis]);
    }
    if (core_.tile_has_bias()) core_.copy_bias();
    core_.sync(Pipe::kMte2, Pipe::kMte1, core_.input(Axis::kM).slot_flag(0));
    core_.spend(core_.plan().costs.per_step);
    const KStep step = core_.k_walk(block).visit(0);
    for (const Axis axis : kAxes) core_.input(axis).load(chunks[axis], step, 0);
    if (core_.tile_has_bias()) core_.load_bias();
    core_.sync(Pipe::kMte1, Pipe::kM, core_.half_flag(0));
    core_.mmad(step, 0, 0);
    core_.store();
  }

  void finish() override { core_.finish(); }

 private:
  CubeCore& core_;
};

std::int64_t double_buffered_load_count(const TileLoad& load) {
  const bool is_transposed_b = load.axis == Axis::kN && load.plan.problem.rows_run_along_k(Axis::kN);
  return !load.plan.has_tile_loads && is_transposed_b ? ceil_div(load.k, c0_of(load.plan.problem.dtype())) : 1;
}

class DoubleBufferedLoop final : public BlockMmad {
 public:
  explicit DoubleBufferedLoop(CubeCore& core)
      : core_(core), a_(core, Axis::kM), b_(core, Axis::kN), preloads_(core.plan().preload == Preload::kNextBlock) {}

  void start() override {
    a_.start();
    b_.start();
    core_.start_shared_buffers_free();
  }

  void run(const Block& block, const std::optional<Block>& following) override {
    const CubeTiling& tiling = core_.plan().tiling;
    core_.spend(core_.plan().costs.per_call);
    const KWalk walk = core_.k_walk(block);
    TileWalk tiles(tiling, block);
    for (std::optional<Tile> tile = tiles.next(), next; tile; tile = next) {
      next = tiles.next();
      const std::optional<Tile> ahead = next || !following ? next : TileWalk(tiling, *following).next();
      run_tile(*tile, preloads_ && ahead ? &*ahead : nullptr, walk);
    }
  }

  void finish() override { core_.finish(); }

 private:
  void run_tile(const Tile& tile, const Tile* preloaded, const KWalk& walk) {
    core_.begin_tile(tile, double_buffered_load_count);
    for (ChunkStream* input : {&a_, &b_}) {
      if (!preloads_) input->rewind_slots();
      input->begin_tile(tile);
    }
    core_.move_bias();
    core_.claim_l0c();
    for (std::int64_t visited = 0; visited < walk.steps(); ++visited) run_step(walk.visit(visited), preloaded);
    core_.store_and_free_l0c();
  }

  void run_step(const KStep& step, const Tile* preloaded) {
    core_.spend(core_.plan().costs.per_step);
    const int half = core_.half();
    core_.wait(Pipe::kM, Pipe::kMte1, core_.half_flag(half));
    a_.await_chunk();
    b_.await_chunk();
    a_.load(step, half);
    b_.load(step, half);
    a_.release_step();
    b_.release_step();
    core_.multiply_halves(step, half);
    if (step.is_first || b_.is_between_chunks()) b_.fetch_ahead(preloaded);
    if (step.is_first || a_.is_between_chunks()) a_.fetch_ahead(preloaded);
  }

  CubeCore& core_;
  ChunkStream a_, b_;
  bool preloads_;
};

}  // namespace

std::unique_ptr<BlockMmad> make_single_mmad(CubeCore& core) { return std::make_unique<SingleMmad>(core); }

std::unique_ptr<BlockMmad> make_double_buffered_loop(CubeCore& core) {
  return std::make_unique<DoubleBufferedLoop>(core);
}

}  // namespace cubesim
