// CATLASS's pingpong and preload loops. A block is one tile, and each chunk is fetched while the one before is used.
#include "models/blocks/mmad/block_mmad.h"
#include "models/blocks/mmad/chunk_stream.h"

namespace cubesim {
namespace {

class CatlassLoop final : public BlockMmad {
 public:
  explicit CatlassLoop(CubeCore& core)
      : core_(core),
        inputs_{{Input{{core, Axis::kM}, core.half_flag(0), last_half(Axis::kM)},
                 Input{{core, Axis::kN}, core.resources().flags(Pipe::kM, Pipe::kMte1, 2), last_half(Axis::kN)}}},
        preloads_(core.plan().preload == Preload::kNextBlock) {
    core.guard_small_mmads();
  }

  void start() override {
    for (Input& input : inputs_) input.chunks.start();
    core_.start_shared_buffers_free();
    const Input& b = inputs_[Axis::kN];
    for (int half = 0; half <= b.last_half; ++half) core_.start_free(Pipe::kM, Pipe::kMte1, b.first_flag + half);
  }

  void run(const Block& block, const std::optional<Block>& following) override {
    core_.spend(core_.plan().costs.per_call);
    core_.begin_tile(Tile{block}, fractal_row_load_count);
    for (Input& input : inputs_) input.chunks.begin_tile(block);
    core_.move_bias();
    core_.claim_l0c();
    const KWalk walk = core_.k_walk(block);
    for (std::int64_t visited = 0; visited < walk.steps(); ++visited) {
      if (inputs_[Axis::kM].chunks.is_between_chunks()) begin_chunk(preloads_ && following ? &*following : nullptr);
      run_step(walk.visit(visited));
    }
    core_.store_and_free_l0c();
  }

  void finish() override { core_.finish(); }

 private:
  // L0A and L0B each have their own backward flags.
  struct Input {
    ChunkStream chunks;
    int first_flag = 0;
    int last_half = 0;
    int half = 0;
  };

  [[nodiscard]] int last_half(Axis axis) const {
    return static_cast<int>(core_.plan().tiling.inputs[axis].l0_buffers) - 1;
  }

  void begin_chunk(const Block* preloaded) {
    for (Input& input : inputs_) {
      input.chunks.fetch_ahead(preloaded);
      if (preloads_) input.half = 0;
    }
  }

  void run_step(const KStep& step) {
    core_.spend(core_.plan().costs.per_step);
    for (Input& input : inputs_) {
      core_.wait(Pipe::kM, Pipe::kMte1, input.first_flag + input.half);
      input.chunks.await_chunk();
      input.chunks.load(step, input.half);
      input.chunks.release_step();
    }
    core_.sync(Pipe::kMte1, Pipe::kM, core_.half_flag(0));
    core_.mmad(step, inputs_[Axis::kM].half, inputs_[Axis::kN].half);
    for (const Axis axis : {Axis::kN, Axis::kM}) {
      Input& input = inputs_[axis];
      core_.set(Pipe::kM, Pipe::kMte1, input.first_flag + input.half);
      input.half ^= input.last_half;
    }
  }

  CubeCore& core_;
  PerAxis<Input> inputs_;
  bool preloads_;
};

}  // namespace

std::unique_ptr<BlockMmad> make_catlass_loop(CubeCore& core) { return std::make_unique<CatlassLoop>(core); }

}  // namespace cubesim
