// One input's way from GM through L1 to L0: the addresses, and the copies and loads  themselves.
#pragma once

#include "models/blocks/core_resources.h"
#include "models/blocks/mmad/k_walk.h"

namespace cubesim {

// A part of an input as it lies in L1: strips of 32 B rows, as in NZ.
struct Chunk {
  Extent outer;  // Along M for A, and along N for B.
  Extent k;
  Bytes offset;
  Bytes strip;
};

// One K step's tile of one input, for deciding how many LoadData instructions move it.
struct TileLoad {
  const MmadPlan& plan;
  Axis axis;
  std::int64_t outer;
  std::int64_t k;
};
using LoadCountRule = std::int64_t (*)(const TileLoad& load);

// The counts of CATLASS's and the first basic example's loops over two-dimensional loads.
std::int64_t fractal_row_load_count(const TileLoad& load);

// Where chunks come from, in a kernel whose inputs are not simply the plan's matrices.
class InputFeed {
 public:
  virtual ~InputFeed() = default;
  // What MTE2 is to copy to `target`, whose slot is free by now. Empty if the feed has had it filled another way.
  virtual std::optional<GmRegion> source_of(Axis axis, std::int64_t batch, const Chunk& chunk,
                                            const LocalSpan& target) = 0;
};

class InputPath {
 public:
  InputPath(const MmadPlan& plan, Axis axis, InstructionSink& sink, CoreResources& resources,
            InputFeed* feed = nullptr);

  // Between MTE2 and MTE1, for each of two slots in L1.
  [[nodiscard]] int slot_flag(int slot) const { return first_slot_flag_ + slot; }

  // Where the input's `position`-th base tile of L1 begins.
  [[nodiscard]] Bytes l1_offset(std::int64_t position) const { return l1_begin_ + l1_tile_ * position; }
  [[nodiscard]] Bytes l0_offset(int half) const { return l0_begin_ + l0_half_ * half; }

  [[nodiscard]] Chunk chunk_at(Bytes offset, Extent outer, Extent k) const {
    return {outer, k, offset, kStripRow * round_up(rows_along_k_ ? outer.size : k.size, kFractalRows)};
  }

  void copy(std::int64_t batch, const Chunk& chunk) const {
    const LocalSpan target{Buffer::kL1, chunk.offset,
                           chunk.strip * strips_to(rows_along_k_ ? chunk.k.size : chunk.outer.size)};

    const std::optional<GmRegion> source = feed_ != nullptr ? feed_->source_of(axis_, batch, chunk, target)
                                           : rows_along_k_  ? gm_.region(batch, chunk.outer, chunk.k)
                                                            : gm_.region(batch, chunk.k, chunk.outer);
    if (!source) return;
    sink_.emit(ScalarWork{plan_.costs.per_copy});
    if (copies_row_by_row_) {
      copy_rows(*source, target);
    } else {
      sink_.emit(CopyIn{*source, target, !gm_.is_nz()});
    }
  }

  // Works out the loads of a tile's full K steps, and of its last one.
  void begin_tile(Extent outer, std::int64_t last_k, LoadCountRule rule);

  void load(const Chunk& chunk, const KStep& step, int half) const {
    const LocalSpan source = span_in(chunk, step.k);
    const LoadShape& shape = step.k.size == plan_.tiling.base.k ? full_step_ : last_step_;
    for (Bytes done; done < shape.size; done += shape.piece)
      sink_.emit(LoadData{source, {l0_, l0_offset(half) + done, std::min(shape.piece, shape.size - done)}});
  }

 private:
  static constexpr Bytes kStripRow = 32_B;

  struct LoadShape {
    Bytes size;
    Bytes piece;
  };

  [[nodiscard]] std::int64_t strips_to(std::int64_t columns) const {
    return ceil_div(gm_.bytes(columns).count, kStripRow.count);
  }

  // From the first fractal of the current tile's part of the chunk to its last.
  [[nodiscard]] LocalSpan span_in(const Chunk& chunk, Extent k) const {
    const Extent outer{outer_.begin - chunk.outer.begin, outer_.size};
    const Extent inner{k.begin - chunk.k.begin, k.size};
    const Extent& rows = rows_along_k_ ? outer : inner;
    const Extent& columns = rows_along_k_ ? inner : outer;
    const std::int64_t column_bytes = gm_.bytes(columns.begin).count;
    const Bytes begin =
        chunk.strip * (column_bytes / kStripRow.count) + kStripRow * rows.begin + Bytes{column_bytes % kStripRow.count};
    const Bytes end = chunk.strip * (strips_to(columns.begin + columns.size) - 1) +
                      kStripRow * round_up(rows.begin + rows.size, kFractalRows);
    return {Buffer::kL1, chunk.offset + begin, end - begin};
  }

  void copy_rows(const GmRegion& source, const LocalSpan& target) const;
  [[nodiscard]] LoadShape load_shape(std::int64_t k, LoadCountRule rule) const;

  const MmadPlan& plan_;
  InstructionSink& sink_;
  InputFeed* feed_;
  Axis axis_;
  MatrixLayout gm_;
  bool rows_along_k_;
  bool copies_row_by_row_;
  Buffer l0_;
  Bytes l0_half_;
  Bytes l1_tile_;
  Bytes l0_begin_;
  Bytes l1_begin_;
  int first_slot_flag_;
  Extent outer_;
  std::int64_t last_k_ = 0;
  LoadShape full_step_, last_step_;
};

}  // namespace cubesim
