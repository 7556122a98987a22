// The loop of the library's split-K kernels. A block has one chunk of K. Up to three tiles of one input lie in L1, each
// in a slot of its own, while the other streams past them one chunk ahead.
#include <array>

#include "models/blocks/mmad/library_loop.h"

namespace cubesim {
namespace {

class PanelLoop final : public BlockMmad {
 public:
  explicit PanelLoop(CubeCore& core)
      : core_(core), tiling_(core.plan().tiling), held_(tiling_.order), streamed_(other(held_)) {
    core.guard_small_mmads();
  }

  void start() override {
    for (int slot = 0; slot < tiling_.inputs[held_].step; ++slot)
      core_.start_free(Pipe::kMte1, Pipe::kMte2, core_.slot_flag(held_, slot));
    for (const int slot : {0, 1}) core_.start_free(Pipe::kMte1, Pipe::kMte2, core_.slot_flag(streamed_, slot));
    core_.start_shared_buffers_free();
  }

  void run(const Block& block, const std::optional<Block>& following) override {
    core_.spend(core_.plan().costs.per_call);
    if (!is_preloaded_) {
      fill(held_, 0, block, 0);
      fill(streamed_, passing_, block, 0);
      for (int slot = 1; slot < tiles_along(block, held_); ++slot) fill(held_, slot, block, slot);
    }
    const std::int64_t passes = tiles_along(block, streamed_);
    for (std::int64_t pass = 0; pass < passes; ++pass) {
      const bool is_last = pass + 1 == passes;
      if (!is_last) fill(streamed_, passing_ ^ 1, block, pass + 1);
      if (is_last && following) fill(streamed_, passing_ ^ 1, *following, 0);
      run_pass(block, pass == 0, is_last, is_last ? following : std::nullopt);
    }
    is_preloaded_ = following.has_value();
  }

  void finish() override { core_.finish(); }

 private:
  [[nodiscard]] std::int64_t tiles_along(const Block& block, Axis axis) const {
    return ceil_div(block.extent[axis].size, along(tiling_.base, axis));
  }

  void fill(Axis axis, int slot, const Block& block, std::int64_t tile) {
    const InputPath& path = core_.input(axis);
    Chunk& chunk = chunks_[axis].at(static_cast<std::size_t>(slot));
    chunk = path.chunk_at(path.l1_offset(slot * tiling_.inputs[axis].step_k),
                          block.extent[axis].piece(tile, along(tiling_.base, axis)), block.k);
    core_.wait(Pipe::kMte1, Pipe::kMte2, core_.slot_flag(axis, slot));
    path.copy(block.batch, chunk);
    core_.set(Pipe::kMte2, Pipe::kMte1, core_.slot_flag(axis, slot));
  }

  // One streamed chunk meets each held tile. In the last pass, each slot is refilled as soon as it is free.
  void run_pass(const Block& block, bool is_first, bool is_last, const std::optional<Block>& refill) {
    const std::int64_t tiles = tiles_along(block, held_);
    const std::int64_t refills = refill ? tiles_along(*refill, held_) : 0;
    core_.wait(Pipe::kMte2, Pipe::kMte1, core_.slot_flag(streamed_, passing_));
    for (int slot = 0; slot < std::max(tiles, refills); ++slot) {
      if (slot < tiles) {
        if (is_first) core_.wait(Pipe::kMte2, Pipe::kMte1, core_.slot_flag(held_, slot));
        run_tile(block, slot);
        if (is_last) core_.set(Pipe::kMte1, Pipe::kMte2, core_.slot_flag(held_, slot));
      }
      if (refill && slot < refills) fill(held_, slot, *refill, slot);
    }
    core_.set(Pipe::kMte1, Pipe::kMte2, core_.slot_flag(streamed_, passing_));
    passing_ ^= 1;
  }

  void run_tile(const Block& block, int slot) {
    PerAxis<Chunk> used{};
    used[held_] = chunks_[held_].at(static_cast<std::size_t>(slot));
    used[streamed_] = chunks_[streamed_].at(static_cast<std::size_t>(passing_));
    core_.begin_tile(Tile{{block.batch, {{used[Axis::kM].outer, used[Axis::kN].outer}}, block.k}}, library_load_count);
    core_.claim_l0c();
    core_.move_bias();
    const KWalk walk = core_.k_walk(block);
    for (std::int64_t visited = 0; visited < walk.steps(); ++visited) {
      const KStep step = walk.visit(visited);
      core_.spend(core_.plan().costs.per_step);
      core_.wait(Pipe::kM, Pipe::kMte1, core_.half_flag(core_.half()));
      for (const Axis axis : kAxes) core_.input(axis).load(used[axis], step, core_.half());
      core_.multiply_halves(step, core_.half());
    }
    core_.store_and_free_l0c();
  }

  CubeCore& core_;
  const CubeTiling& tiling_;
  Axis held_;
  Axis streamed_;
  PerAxis<std::array<Chunk, 3>> chunks_{};
  int passing_ = 0;  // The slot of the streamed chunk in use.
  bool is_preloaded_ = false;
};

}  // namespace

std::unique_ptr<BlockMmad> make_panel_loop(CubeCore& core) { return std::make_unique<PanelLoop>(core); }

}  // namespace cubesim
