// The loop of the Ascend C Matmul API. Norm and MDL differ only in how they keep an input in L1.
#pragma once

#include "models/blocks/mmad/block_mmad.h"

namespace cubesim {

// How many LoadData instructions the library uses for a tile.
std::int64_t library_load_count(const TileLoad& load);

// A `Cache` is made from the core and an axis, and has:
//   start(), finish(), begin_block(block), begin_tile(tile, next tile), end_tile();
//   fetch(walk, step), which returns the chunk that holds the step and copies it if it is not in L1;
//   preload(), once per tile after its first fetches; and release(step).
template <typename Cache>
class LibraryLoop final : public BlockMmad {
 public:
  explicit LibraryLoop(CubeCore& core) : core_(core), a_(core, Axis::kM), b_(core, Axis::kN) {
    const MmadPlan& plan = core.plan();
    keeps_a_in_l0_ = plan.may_keep_a_in_l0 && plan.tiling.tiles_along(Axis::kM) == 1 && plan.tiling.k_steps() == 1;
    core.guard_small_mmads();
  }

  void start() override {
    a_.start();
    b_.start();
    core_.start_shared_buffers_free();
  }

  void run(const Block& block, const std::optional<Block>& /*following*/) override {
    core_.spend(core_.plan().costs.per_call);
    a_.begin_block(block);
    b_.begin_block(block);
    const KWalk walk = core_.k_walk(block);
    TileWalk tiles(core_.plan().tiling, block);
    for (std::optional<Tile> tile = tiles.next(), next; tile; tile = next) {
      next = tiles.next();
      run_tile(*tile, next, walk);
    }
    // The next block's A must not land on the half that this block's last Mmad may still be reading.
    kept_a_half_ ^= static_cast<int>(core_.plan().tiling.inputs[Axis::kM].l0_buffers) - 1;
  }

  void finish() override {
    a_.finish();
    b_.finish();
    core_.finish();
  }

 private:
  void run_tile(const Tile& tile, const std::optional<Tile>& next, const KWalk& walk) {
    core_.begin_tile(tile, library_load_count);
    core_.claim_l0c();
    a_.begin_tile(tile, next);
    b_.begin_tile(tile, next);
    const bool loads_a = !keeps_a_in_l0_ || tile.index[Axis::kN] == 0;
    const std::int64_t slice = core_.plan().k_slice;
    for (std::int64_t visited = 0; visited < walk.steps(); ++visited) {
      KStep step = walk.visit(visited);
      const bool ends_slice = slice > 0 && !step.is_last && (step.k.begin + step.k.size) % slice == 0;
      step.is_first |= slice > 0 && step.k.begin % slice == 0;
      step.is_last |= ends_slice;
      run_step(walk, step, loads_a);
      if (!ends_slice) continue;
      core_.store_and_free_l0c();
      core_.claim_l0c();
    }
    a_.end_tile();
    b_.end_tile();
    core_.store_and_free_l0c();
  }

  void run_step(const KWalk& walk, const KStep& step, bool loads_a) {
    const Chunk& a = a_.fetch(walk, step);
    const Chunk& b = b_.fetch(walk, step);
    if (step.is_first) {
      a_.preload();
      b_.preload();
      core_.move_bias();
    }
    core_.spend(core_.plan().costs.per_step);
    const int a_half = keeps_a_in_l0_ ? kept_a_half_ : core_.half();
    core_.wait(Pipe::kM, Pipe::kMte1, core_.half_flag(core_.half()));
    if (loads_a) core_.input(Axis::kM).load(a, step, a_half);
    core_.input(Axis::kN).load(b, step, core_.half());
    core_.multiply_halves(step, a_half);
    a_.release(step);
    b_.release(step);
  }

  CubeCore& core_;
  Cache a_, b_;
  bool keeps_a_in_l0_ = false;
  int kept_a_half_ = 0;
};

}  // namespace cubesim
