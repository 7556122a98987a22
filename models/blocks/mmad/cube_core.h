// The instructions and flags that all loops have in common on an AIC.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "models/blocks/mmad/input_path.h"
#include "models/blocks/mmad/tile_output.h"

namespace cubesim {

class CubeCore {
 public:
  CubeCore(const MmadPlan& plan, std::int64_t aic, InstructionSink& sink, CoreResources& resources, TileOutput& output,
           InputFeed* feed = nullptr);

  [[nodiscard]] const MmadPlan& plan() const { return plan_; }
  [[nodiscard]] const InputPath& input(Axis axis) const { return axis == Axis::kM ? a_ : b_; }
  [[nodiscard]] CoreResources& resources() const { return resources_; }
  // Between MTE2 and MTE1, for the tiles of an input that stay in L1.
  [[nodiscard]] int kept_tiles_flag(Axis axis) const { return first_kept_flag_ + static_cast<int>(axis); }
  // The same for a slot. Slots past an input's second take the ids of kept tiles, the spare one, and last the bias's.
  [[nodiscard]] int slot_flag(Axis axis, int slot) const {
    if (slot < 2) return input(axis).slot_flag(slot);
    const std::int64_t of_a =
        axis == Axis::kN ? std::max<std::int64_t>(0, plan_.tiling.inputs[Axis::kM].slots() - 2) : 0;
    return std::array{first_kept_flag_, first_kept_flag_ + 1, spare_slot_flag_, bias_slot_flag_}.at(of_a + slot - 2);
  }
  // Between MTE1 and M, for each half of L0.
  [[nodiscard]] int half_flag(int half) const { return first_half_flag_ + half; }
  [[nodiscard]] KWalk k_walk(const Block& block) const { return {plan_, aic_, block.k}; }

  void set(Pipe from, Pipe to, int id) const { sink_.emit(SetFlag{from, to, static_cast<std::uint8_t>(id)}); }
  void wait(Pipe from, Pipe to, int id) const { sink_.emit(WaitFlag{from, to, static_cast<std::uint8_t>(id)}); }
  void sync(Pipe from, Pipe to, int id) const {
    set(from, to, id);
    wait(from, to, id);
  }
  void spend(Cycles cycles) const { sink_.emit(ScalarWork{cycles}); }

  // Sets a backward flag, since its buffer starts free. finish() takes it back.
  void start_free(Pipe from, Pipe to, int id);
  // The same for the halves of L0, for L0C and for the bias.
  void start_shared_buffers_free();
  void finish() const;
  // Another loop follows on this core, and the flags that finish() takes back order the two.
  void leave_pipes_running() { drains_ = false; }

  void begin_tile(const Tile& tile, LoadCountRule rule);
  // Without the unit flag, waits until Fixpipe has emptied the next buffer of L0C.
  void claim_l0c() const;
  [[nodiscard]] bool tile_has_bias() const { return plan_.problem.bias && tile_.k.begin == 0; }
  void copy_bias() const;
  void load_bias() const;
  // Both of those with their flags, if the tile has a bias.
  void move_bias();

  // The half of L0A and L0B that the next K step uses, where they alternate together.
  [[nodiscard]] int half() const { return half_; }
  // Hands both loaded halves to the cube, multiplies, and frees them.
  void multiply_halves(const KStep& step, int a_half) {
    sync(Pipe::kMte1, Pipe::kM, half_flag(half_));
    mmad(step, a_half, half_);
    set(Pipe::kM, Pipe::kMte1, half_flag(half_));
    half_ ^= last_half_;
  }

  void mmad(const KStep& step, int a_half, int b_half) {
    mmad_.k = static_cast<std::int32_t>(step.k.size);
    mmad_.accumulate = !step.is_first;
    mmad_.a_offset = a_.l0_offset(a_half);
    mmad_.b_offset = b_.l0_offset(b_half);
    if (step.is_last) mmad_.unit_flag = last_unit_flag();
    sink_.emit(mmad_);
    if (needs_cube_barrier_) sink_.emit(PipeBarrier{Pipe::kM});
    if (step.is_first) leave_bias_table();
  }

  // Fixpipe, behind the flag that says that the tile is done.
  void store() const;
  // The same, and frees the buffer for a later tile.
  void store_and_free_l0c();

  // The vendor's libraries put a barrier after an Mmad of fewer than ten fractals of C.
  void guard_small_mmads() { guards_small_mmads_ = true; }

 private:
  [[nodiscard]] UnitFlag last_unit_flag() const { return plan_.uses_unit_flag ? UnitFlag::kRelease : UnitFlag::kOff; }
  [[nodiscard]] Bytes l0c_offset() const;
  [[nodiscard]] LocalSpan bias_slot() const;
  void leave_bias_table();

  const MmadPlan& plan_;
  std::int64_t aic_;
  InstructionSink& sink_;
  CoreResources& resources_;
  TileOutput& output_;
  InputPath a_, b_;
  int first_kept_flag_ = resources_.flags(Pipe::kMte2, Pipe::kMte1, 2);
  int bias_slot_flag_ = resources_.flags(Pipe::kMte2, Pipe::kMte1);
  int spare_slot_flag_ = resources_.flags(Pipe::kMte2, Pipe::kMte1);
  int first_half_flag_ = resources_.flags(Pipe::kMte1, Pipe::kM, 2);
  int bias_table_flag_ = resources_.flags(Pipe::kMte1, Pipe::kM);
  int first_l0c_flag_ = resources_.flags(Pipe::kM, Pipe::kFix, 2);
  PerBuffer<Bytes> begin_{};  // Of the tiles in L0C, and of the bias in L1 and in its table.
  std::vector<WaitFlag> backward_flags_;
  Tile tile_;
  Mmad mmad_;
  int half_ = 0;
  int last_half_;
  int l0c_buffer_ = 0;
  bool guards_small_mmads_ = false;
  bool needs_cube_barrier_ = false;
  bool holds_bias_table_ = false;
  bool drains_ = true;
};

}  // namespace cubesim
