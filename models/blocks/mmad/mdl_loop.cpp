// MDL: one chunk of several base tiles per copy. A chunk that covers K stays in L1 until the tile order leaves it.
// An input has from one to four slots.

#include "models/blocks/mmad/library_loop.h"

namespace cubesim {
namespace {

class MdlCache {
 public:
  MdlCache(CubeCore& core, Axis axis)
      : core_(core),
        path_(core.input(axis)),
        input_(core.plan().tiling.inputs[axis]),
        axis_(axis),
        width_(input_.step * along(core.plan().tiling.base, axis)),
        slots_(static_cast<int>(input_.slots())),
        is_resident_(core.plan().resident_input == axis),
        is_k_full_(core.plan().tiling.is_k_full(axis)),
        preloads_(preloaded_axis(core.plan().preload) == axis) {}

  void start() {
    for (int slot = 0; slot < slots_; ++slot) core_.start_free(Pipe::kMte1, Pipe::kMte2, core_.slot_flag(axis_, slot));
  }

  void finish() {
    if (holds_chunk_) free_slot();
  }

  void begin_block(const Block& block) { block_ = block; }

  void begin_tile(const Tile& tile, const std::optional<Tile>& next) {
    group_ = tile.index[axis_] / input_.step;
    is_last_use_ = !next || next->index[axis_] / input_.step != group_;
  }

  void end_tile() {
    if (!is_k_full_ || !is_last_use_ || is_resident_) return;
    free_slot();
    if (!preloaded_) return;
    core_.wait(Pipe::kMte2, Pipe::kMte1, core_.slot_flag(axis_, slot_));
    chunk_ = *preloaded_;
    preloaded_.reset();
    holds_chunk_ = true;
  }

  const Chunk& fetch(const KWalk& walk, const KStep& step) {
    if (holds_chunk_) return chunk_;
    chunk_ = fill(slot_, group_, walk.chunk_extent(step, input_.step_k));
    core_.wait(Pipe::kMte2, Pipe::kMte1, core_.slot_flag(axis_, slot_));
    steps_left_ = walk.chunk_steps(step, input_.step_k);
    holds_chunk_ = true;
    return chunk_;
  }

  void preload() {
    if (preloads_ && !preloaded_ && (group_ + 1) * width_ < block_.extent[axis_].size)
      preloaded_ = fill(slot_ ^ 1, group_ + 1, block_.k);
  }

  void release(const KStep& /*step*/) {
    if (!is_k_full_ && --steps_left_ == 0) free_slot();
  }

 private:
  [[nodiscard]] Chunk fill(int slot, std::int64_t group, Extent k) const {
    const Chunk chunk =
        path_.chunk_at(path_.l1_offset(slot * input_.chunk_tiles()), block_.extent[axis_].piece(group, width_), k);
    core_.wait(Pipe::kMte1, Pipe::kMte2, core_.slot_flag(axis_, slot));
    path_.copy(block_.batch, chunk);
    core_.set(Pipe::kMte2, Pipe::kMte1, core_.slot_flag(axis_, slot));
    return chunk;
  }

  void free_slot() {
    core_.set(Pipe::kMte1, Pipe::kMte2, core_.slot_flag(axis_, slot_));
    if (++slot_ == slots_) slot_ = 0;
    holds_chunk_ = false;
  }

  CubeCore& core_;
  const InputPath& path_;
  InputTiling input_;
  Axis axis_;
  std::int64_t width_;
  int slots_;
  bool is_resident_;
  bool is_k_full_;
  bool preloads_;

  Block block_;
  std::int64_t group_ = 0;  // Which of the block's chunks along M or N the tile lies in.
  bool is_last_use_ = false;
  int slot_ = 0;
  bool holds_chunk_ = false;
  Chunk chunk_;
  std::int64_t steps_left_ = 0;
  std::optional<Chunk> preloaded_;
};

}  // namespace

std::unique_ptr<BlockMmad> make_mdl_loop(CubeCore& core) { return std::make_unique<LibraryLoop<MdlCache>>(core); }

}  // namespace cubesim
