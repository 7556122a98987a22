// Kernels written by hand with the basic API: the three-flag program for one Mmad, and the double-buffered loop.
#include "models/blocks/mmad/chunk_stream.h"
#include "models/operators/matmul/template.h"

namespace cubesim {
namespace {

bool has_one_tile_per_core(const MatmulJob& job) {
  return job.blocks.most_blocks() == 1 && job.tiling.tiles_along(Axis::kM) == 1 &&
         job.tiling.tiles_along(Axis::kN) == 1;
}

bool has_one_mmad_per_core(const MatmulJob& job) { return has_one_tile_per_core(job) && job.tiling.k_steps() == 1; }

// No buffer is used twice, so there are no backward flags.
class SingleMmad final : public CubeLoop {
 public:
  explicit SingleMmad(CubeCore& core) : core_(core) {}

  void start() override {}

  void run(const Block& block, const std::optional<Block>& /*following*/) override {
    core_.spend(core_.job().costs.per_call);
    core_.begin_tile(Tile{block}, fractal_row_load_count);
    PerAxis<Chunk> chunks{};
    for (const Axis axis : kAxes) {
      const InputPath& path = core_.input(axis);
      chunks[axis] = path.chunk_at(path.l1_offset(0), block.extent[axis], block.k);
      path.copy(block.batch, chunks[axis]);
    }
    if (core_.tile_has_bias()) core_.copy_bias();
    core_.sync(Pipe::kMte2, Pipe::kMte1, 0);
    core_.spend(core_.job().costs.per_step);
    const KStep step = core_.k_walk(block).visit(0);
    for (const Axis axis : kAxes) core_.input(axis).load(chunks[axis], step, 0);
    if (core_.tile_has_bias()) core_.load_bias();
    core_.sync(Pipe::kMte1, Pipe::kM, 0);
    core_.mmad(step, 0, 0);
    core_.store();
  }

  void finish() override { core_.finish(); }

 private:
  CubeCore& core_;
};

std::int64_t double_buffered_load_count(const TileLoad& load) {
  const bool is_transposed_b = load.axis == Axis::kN && load.job.problem.rows_run_along_k(Axis::kN);
  return load.job.is_a2 && is_transposed_b ? ceil_div(load.k, c0_of(load.job.problem.dtype())) : 1;
}

class DoubleBufferedLoop final : public CubeLoop {
 public:
  explicit DoubleBufferedLoop(CubeCore& core)
      : core_(core),
        a_(core, Axis::kM),
        b_(core, Axis::kN),
        preloads_(core.job().schedule.preload == Preload::kNextBlock) {}

  void start() override {
    a_.start();
    b_.start();
    core_.start_shared_buffers_free();
  }

  void run(const Block& block, const std::optional<Block>& following) override {
    const CubeTiling& tiling = core_.job().tiling;
    core_.spend(core_.job().costs.per_call);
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
    core_.spend(core_.job().costs.per_step);
    const int half = core_.half();
    core_.wait(Pipe::kM, Pipe::kMte1, half);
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

void settle_basic(MatmulJob& job, const Tiling& /*given*/, Findings& findings) {
  job.schedule.unit_flag = job.schedule.unit_flag.value_or(!has_one_mmad_per_core(job));
  if (job.schedule.preload == Preload::kNextBlock && has_one_tile_per_core(job))
    findings.inert("schedule.preload", "each core has one tile, so there is no next one to load for");
}

}  // namespace

Template basic_template() {
  return {.name = "basic",
          .staging = Staging::kTwoChunks,
          .costs = &Chip::basic,
          .constant_costs = &Chip::basic,
          .settle = settle_basic,
          .make_loop = [](CubeCore& core) -> std::unique_ptr<CubeLoop> {
            if (has_one_mmad_per_core(core.job())) return std::make_unique<SingleMmad>(core);
            return std::make_unique<DoubleBufferedLoop>(core);
          }};
}

}  // namespace cubesim
