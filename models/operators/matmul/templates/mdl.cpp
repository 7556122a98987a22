// MDL: one chunk of several base tiles per copy. A chunk that covers K stays in L1 until the tile order leaves it.
#include <fmt/core.h>

#include "models/blocks/mmad/library_loop.h"

namespace cubesim {
namespace {

class MdlCache {
 public:
  MdlCache(CubeCore& core, Axis axis)
      : core_(core),
        path_(core.input(axis)),
        input_(core.job().tiling.inputs[axis]),
        axis_(axis),
        width_(input_.step * along(core.job().tiling.base, axis)),
        last_slot_(static_cast<int>(input_.slots()) - 1),
        is_k_full_(core.job().tiling.is_k_full(axis)),
        preloads_(preloaded_axis(core.job().schedule.preload) == axis) {}

  void start() {
    for (int slot = 0; slot <= last_slot_; ++slot) core_.start_free(Pipe::kMte1, Pipe::kMte2, slot_flag(axis_, slot));
  }

  void finish() {}

  void begin_block(const Block& block) { block_ = block; }

  void begin_tile(const Tile& tile, const std::optional<Tile>& next) {
    group_ = tile.index[axis_] / input_.step;
    is_last_use_ = !next || next->index[axis_] / input_.step != group_;
  }

  void end_tile() {
    if (!is_k_full_ || !is_last_use_) return;
    free_slot();
    if (!preloaded_) return;
    core_.wait(Pipe::kMte2, Pipe::kMte1, slot_flag(axis_, slot_));
    chunk_ = *preloaded_;
    preloaded_.reset();
    holds_chunk_ = true;
  }

  const Chunk& fetch(const KWalk& walk, const KStep& step) {
    if (holds_chunk_) return chunk_;
    chunk_ = fill(slot_, group_, walk.chunk_extent(step, input_.step_k));
    core_.wait(Pipe::kMte2, Pipe::kMte1, slot_flag(axis_, slot_));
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
    core_.wait(Pipe::kMte1, Pipe::kMte2, slot_flag(axis_, slot));
    path_.copy(block_.batch, chunk);
    core_.set(Pipe::kMte2, Pipe::kMte1, slot_flag(axis_, slot));
    return chunk;
  }

  void free_slot() {
    core_.set(Pipe::kMte1, Pipe::kMte2, slot_flag(axis_, slot_));
    slot_ ^= last_slot_;
    holds_chunk_ = false;
  }

  CubeCore& core_;
  const InputPath& path_;
  InputTiling input_;
  Axis axis_;
  std::int64_t width_;
  int last_slot_;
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

void settle_mdl_preload(MatmulJob& job, Findings& findings) {
  const std::optional<Axis> preloaded = preloaded_axis(job.schedule.preload);
  if (!preloaded) return;
  const CubeTiling& tiling = job.tiling;
  for (const Axis axis : {*preloaded, other(*preloaded)}) {
    if (tiling.is_k_full(axis)) continue;
    findings.refuse(
        "schedule.preload",
        fmt::format("MDL's preload needs chunks of A and B that cover all of K, but {} is {} of {} K steps",
                    by_axis(axis, "step_ka", "step_kb"), tiling.inputs[axis].step_k, tiling.k_steps()),
        fmt::format("Set step_ka and step_kb to {} if that fits L1, or turn preload off", tiling.k_steps()));
  }
  const InputTiling& input = tiling.inputs[*preloaded];
  if (input.slots() == 2 && input.step < tiling.tiles_along(*preloaded)) return;
  findings.inert("schedule.preload", fmt::format("{} has only one {}", by_axis(*preloaded, "A", "B"),
                                                 input.slots() == 1 ? "slot in L1" : "chunk in a block"));
  job.schedule.preload = Preload::kOff;
}

void settle_mdl(MatmulJob& job, const Tiling& given, Findings& findings) {
  settle_library_rules(job, findings);
  job.schedule.unit_flag = job.schedule.unit_flag.value_or(false);
  settle_mdl_preload(job, findings);
  const std::int64_t a = ceil_div(job.tiling.k_steps(), job.tiling.inputs[Axis::kM].step_k);
  const std::int64_t b = ceil_div(job.tiling.k_steps(), job.tiling.inputs[Axis::kN].step_k);
  if (given.step_ka && given.step_kb && std::max(a, b) % std::min(a, b) != 0) {
    findings.warn(fmt::format(
        "tiling.step_ka and step_kb cut K into {} and {} chunks. The vendor's debug builds require one count to divide "
        "the other.",
        a, b));
  }
}

}  // namespace

Template mdl_template() {
  return {.name = "mdl",
          .staging = Staging::kChunks,
          .is_library = true,
          .costs = &Chip::mdl,
          .constant_costs = &Chip::mdl_constant,
          .settle = settle_mdl,
          .make_loop = [](CubeCore& core) -> std::unique_ptr<CubeLoop> {
            return std::make_unique<LibraryLoop<MdlCache>>(core);
          }};
}

}  // namespace cubesim
