// An input that is fetched ahead of its use, chunk by chunk, into two slots of L1: the hand-written kernels' way.
#pragma once

#include <array>

#include "models/blocks/mmad/cube_core.h"

namespace cubesim {

class ChunkStream {
 public:
  ChunkStream(CubeCore& core, Axis axis)
      : core_(core), path_(core.input(axis)), axis_(axis), step_k_(core.plan().tiling.inputs[axis].step_k) {}

  void start() {
    for (int slot = 0; slot < 2; ++slot) core_.start_free(Pipe::kMte1, Pipe::kMte2, path_.slot_flag(slot));
  }

  void rewind_slots() { filling_ = using_ = 0; }

  // Fetches the tile's first chunk, unless that was preloaded.
  void begin_tile(const Block& tile) {
    if (!is_preloaded_) open(tile);
    is_preloaded_ = false;
  }

  // Fetches the tile's next chunk. If there is none, fetches the first of `following`, if that is given.
  void fetch_ahead(const Block* following) {
    if (is_preloaded_) return;
    if (fetched_steps_ < walk_.steps()) {
      fill();
    } else if (following != nullptr) {
      open(*following);
      is_preloaded_ = true;
    }
  }

  [[nodiscard]] bool is_between_chunks() const { return steps_left_ == 0; }

  void await_chunk() {
    if (!is_between_chunks()) return;
    core_.wait(Pipe::kMte2, Pipe::kMte1, path_.slot_flag(using_));
    steps_left_ = slots_[using_].steps;
  }

  void load(const KStep& step, int half) const { path_.load(slots_[using_].chunk, step, half); }

  // After each load: frees the slot if that was the chunk's last.
  void release_step() {
    if (--steps_left_ > 0) return;
    core_.set(Pipe::kMte1, Pipe::kMte2, path_.slot_flag(using_));
    using_ ^= 1;
  }

 private:
  struct Slot {
    Chunk chunk;
    std::int64_t steps = 0;
  };

  void open(const Block& tile) {
    batch_ = tile.batch;
    outer_ = tile.extent[axis_];
    walk_ = core_.k_walk(tile);
    fetched_steps_ = 0;
    fill();
  }

  void fill() {
    const KStep first = walk_.visit(fetched_steps_);
    Slot& slot = slots_[filling_];
    slot = {path_.chunk_at(path_.l1_offset(filling_ * step_k_), outer_, walk_.chunk_extent(first, step_k_)),
            walk_.chunk_steps(first, step_k_)};
    core_.wait(Pipe::kMte1, Pipe::kMte2, path_.slot_flag(filling_));
    path_.copy(batch_, slot.chunk);
    core_.set(Pipe::kMte2, Pipe::kMte1, path_.slot_flag(filling_));
    fetched_steps_ += slot.steps;
    filling_ ^= 1;
  }

  CubeCore& core_;
  const InputPath& path_;
  Axis axis_;
  std::int64_t step_k_;
  std::array<Slot, 2> slots_{};
  int filling_ = 0;
  int using_ = 0;
  std::int64_t steps_left_ = 0;

  // The tile that is being fetched.
  std::int64_t batch_ = 0;
  Extent outer_;
  KWalk walk_;
  std::int64_t fetched_steps_ = 0;
  bool is_preloaded_ = false;
};

}  // namespace cubesim
