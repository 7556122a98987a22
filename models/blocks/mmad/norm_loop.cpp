// Norm: one base tile per copy. The first tiles along K stay in L1 while the order reuses them; the rest stream
// through.
#include "models/blocks/mmad/library_loop.h"

namespace cubesim {
namespace {

class NormCache {
 public:
  NormCache(CubeCore& core, Axis axis)
      : core_(core),
        path_(core.input(axis)),
        tiling_(core.plan().tiling),
        axis_(axis),
        is_shared_(core.plan().problem.shared_input == axis) {
    const InputTiling& input = tiling_.inputs[axis];
    const bool holds_all = input.depth >= tiling_.k_steps() * input.step;
    if (is_shared_ || (holds_all && (tiling_.k_steps() > 1 || input.depth != 2))) {
      kept_ = input.depth;
    } else {
      slots_ = static_cast<int>(std::min<std::int64_t>(input.depth, 2));
      kept_ = input.depth - slots_;
    }
  }

  void start() {
    for (int slot = 0; slot < slots_; ++slot) core_.start_free(Pipe::kMte1, Pipe::kMte2, path_.slot_flag(slot));
    if (kept_ > 0) core_.start_free(Pipe::kMte1, Pipe::kMte2, core_.kept_tiles_flag(axis_));
  }

  void finish() { release_kept(); }

  // Only IBShare's area outlives a block, and only until a block names another address.
  void begin_block(const Block& block) {
    has_block_ = is_shared_ && holds_kept_ && block.batch == block_.batch &&
                 block.extent[axis_] == block_.extent[axis_] && block.k == block_.k;
    if (!has_block_) release_kept();
    block_ = block;
  }

  void begin_tile(const Tile& tile, const std::optional<Tile>& next) {
    outer_ = tile.extent[axis_];
    if (is_shared_) {
      begin_shared_tile(tile);
      return;
    }
    const Axis grouped = other(tiling_.order);
    const std::int64_t group_size = tiling_.inputs[grouped].step;
    const std::int64_t in_group = tile.index[grouped] % group_size;
    const bool leaves_group = !next || next->index[grouped] / group_size != tile.index[grouped] / group_size;
    if (axis_ == grouped) {
      first_position_ = in_group * tiling_.k_steps();
      is_first_use_ = tile.index[tiling_.order] == 0;
      is_last_use_ = leaves_group;
    } else {
      is_first_use_ = in_group == 0;
      is_last_use_ = leaves_group || next->index[axis_] != tile.index[axis_];
    }
  }

  void end_tile() {
    if (is_last_use_) release_kept();
  }

  const Chunk& fetch(const KWalk& /*walk*/, const KStep& step) {
    const std::int64_t position = first_position_ + step.index;
    is_streaming_ = position >= kept_;
    chunk_ = path_.chunk_at(path_.l1_offset(is_streaming_ ? kept_ + slot_ : position), outer_, step.k);
    if (is_streaming_) {
      core_.wait(Pipe::kMte1, Pipe::kMte2, path_.slot_flag(slot_));
      copy(path_.slot_flag(slot_));
    } else if (is_first_use_ || (is_shared_ && is_partial(step.k.size))) {
      if (!holds_kept_) core_.wait(Pipe::kMte1, Pipe::kMte2, core_.kept_tiles_flag(axis_));
      holds_kept_ = true;
      copy(core_.kept_tiles_flag(axis_));
    }
    return chunk_;
  }

  void preload() {}

  void release(const KStep& /*step*/) {
    if (!is_streaming_) return;
    core_.set(Pipe::kMte1, Pipe::kMte2, path_.slot_flag(slot_));
    slot_ ^= slots_ - 1;
  }

 private:
  void begin_shared_tile(const Tile& tile) {
    first_position_ = tile.index[axis_] * tiling_.k_steps();
    is_first_use_ = !has_block_ && tile.index[other(axis_)] == 0;
    // IBShare copies partial tiles again on every use, so earlier loads of them must be over.
    if (!is_first_use_ && is_partial((tile.k.size - 1) % tiling_.base.k + 1)) release_kept();
  }

  [[nodiscard]] bool is_partial(std::int64_t k) const {
    return k < tiling_.base.k || outer_.size < along(tiling_.base, axis_);
  }

  void copy(int flag) const {
    path_.copy(block_.batch, chunk_);
    core_.sync(Pipe::kMte2, Pipe::kMte1, flag);
  }

  void release_kept() {
    if (holds_kept_) core_.set(Pipe::kMte1, Pipe::kMte2, core_.kept_tiles_flag(axis_));
    holds_kept_ = false;
  }

  CubeCore& core_;
  const InputPath& path_;
  const CubeTiling& tiling_;
  Axis axis_;
  bool is_shared_;
  std::int64_t kept_ = 0;  // Positions below this stay in L1, behind one backward flag.
  int slots_ = 0;          // For the others.
  int slot_ = 0;
  bool holds_kept_ = false;

  Block block_;
  bool has_block_ = false;  // The shared area already holds this block's input.
  Extent outer_;
  std::int64_t first_position_ = 0;
  bool is_first_use_ = false;
  bool is_last_use_ = false;
  Chunk chunk_;
  bool is_streaming_ = false;
};

}  // namespace

std::unique_ptr<BlockMmad> make_norm_loop(CubeCore& core) { return std::make_unique<LibraryLoop<NormCache>>(core); }

}  // namespace cubesim
