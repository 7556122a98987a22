#include "models/blocks/mmad/cube_core.h"

namespace cubesim {

CubeCore::CubeCore(const MmadPlan& plan, std::int64_t aic, InstructionSink& sink, CoreResources& resources,
                   TileOutput& output, InputFeed* feed)
    : plan_(plan),
      aic_(aic),
      sink_(sink),
      resources_(resources),
      output_(output),
      a_(plan, Axis::kM, sink, resources, feed),
      b_(plan, Axis::kN, sink, resources, feed),
      last_half_(static_cast<int>(plan.tiling.inputs[Axis::kM].l0_buffers) - 1) {
  const PerBuffer<Bytes> used = footprint(plan.tiling, plan.problem);
  for (const Buffer buffer : {Buffer::kL0C, Buffer::kBiasTable})
    begin_[buffer] = resources.reserve(buffer, used[buffer]);
  begin_[Buffer::kL1] = resources.reserve(Buffer::kL1, plan.bias.element * plan.tiling.base.n);
}

void CubeCore::start_free(Pipe from, Pipe to, int id) {
  set(from, to, id);
  backward_flags_.push_back({from, to, static_cast<std::uint8_t>(id)});
}

void CubeCore::start_shared_buffers_free() {
  for (int half = 0; half <= last_half_; ++half) start_free(Pipe::kM, Pipe::kMte1, half_flag(half));
  if (!plan_.uses_unit_flag) {
    for (int buffer = 0; buffer < plan_.tiling.l0c_buffers; ++buffer)
      start_free(Pipe::kFix, Pipe::kM, first_l0c_flag_ + buffer);
  }
  if (plan_.problem.bias) {
    start_free(Pipe::kMte1, Pipe::kMte2, bias_slot_flag_);
    start_free(Pipe::kM, Pipe::kMte1, bias_table_flag_);
  }
}

void CubeCore::finish() const {
  for (const WaitFlag flag : backward_flags_) sink_.emit(flag);
  if (drains_) sink_.emit(PipeBarrier{});
}

void CubeCore::begin_tile(const Tile& tile, LoadCountRule rule) {
  output_.before_tile();
  spend(plan_.costs.per_tile);
  tile_ = tile;
  const Mnk& base = plan_.tiling.base;
  const std::int64_t last_k = (tile.k.size - 1) % base.k + 1;
  a_.begin_tile(tile.extent[Axis::kM], last_k, rule);
  b_.begin_tile(tile.extent[Axis::kN], last_k, rule);
  mmad_ = {.m = static_cast<std::int32_t>(tile.extent[Axis::kM].size),
           .n = static_cast<std::int32_t>(tile.extent[Axis::kN].size),
           .dtype = plan_.problem.dtype(),
           .unit_flag = plan_.uses_unit_flag ? UnitFlag::kHold : UnitFlag::kOff,
           .c_offset = l0c_offset()};
  if (tile_has_bias()) mmad_.bias_offset = begin_[Buffer::kBiasTable];
  needs_cube_barrier_ = guards_small_mmads_ && (mmad_.m / kFractalRows) * (mmad_.n / kFractalRows) < 10;
}

Bytes CubeCore::l0c_offset() const {
  return begin_[Buffer::kL0C] + kAccumulatorBytes * plan_.tiling.base.m * plan_.tiling.base.n * l0c_buffer_;
}

void CubeCore::claim_l0c() const {
  if (!plan_.uses_unit_flag) wait(Pipe::kFix, Pipe::kM, first_l0c_flag_ + l0c_buffer_);
}

LocalSpan CubeCore::bias_slot() const {
  return {Buffer::kL1, begin_[Buffer::kL1], plan_.bias.element * round_up(mmad_.n, kFractalRows)};
}

void CubeCore::copy_bias() const {
  spend(plan_.costs.per_copy);
  sink_.emit(CopyIn{plan_.bias.region(plan_.has_bias_per_batch ? tile_.batch : 0, {0, 1}, tile_.extent[Axis::kN]),
                    bias_slot()});
}

void CubeCore::load_bias() const {
  sink_.emit(
      LoadData{bias_slot(),
               {Buffer::kBiasTable, begin_[Buffer::kBiasTable], kAccumulatorBytes * round_up(mmad_.n, kFractalRows)}});
}

void CubeCore::move_bias() {
  if (!tile_has_bias()) return;
  wait(Pipe::kMte1, Pipe::kMte2, bias_slot_flag_);
  copy_bias();
  sync(Pipe::kMte2, Pipe::kMte1, bias_slot_flag_);
  wait(Pipe::kM, Pipe::kMte1, bias_table_flag_);
  load_bias();
  set(Pipe::kMte1, Pipe::kMte2, bias_slot_flag_);
  sync(Pipe::kMte1, Pipe::kM, bias_table_flag_);
  holds_bias_table_ = true;
}

void CubeCore::leave_bias_table() {
  mmad_.bias_offset.reset();
  if (holds_bias_table_) set(Pipe::kM, Pipe::kMte1, bias_table_flag_);
  holds_bias_table_ = false;
}

void CubeCore::store() const {
  if (!plan_.uses_unit_flag) sync(Pipe::kM, Pipe::kFix, first_l0c_flag_ + l0c_buffer_);
  const Bytes size = kAccumulatorBytes * round_up(mmad_.m, kFractalRows) * round_up(mmad_.n, kFractalRows);
  output_.store(tile_, {Buffer::kL0C, mmad_.c_offset, size}, last_unit_flag());
}

void CubeCore::store_and_free_l0c() {
  store();
  if (plan_.uses_unit_flag) return;
  set(Pipe::kFix, Pipe::kM, first_l0c_flag_ + l0c_buffer_);
  l0c_buffer_ ^= static_cast<int>(plan_.tiling.l0c_buffers) - 1;
  mmad_.c_offset = l0c_offset();
}

}  // namespace cubesim
