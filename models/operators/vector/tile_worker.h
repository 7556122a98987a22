// An AIV's work on one tile after another: the copies in, a recipe's steps, and the copies out.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "models/blocks/buffer_ring.h"
#include "models/blocks/vector_pipe.h"
#include "models/operators/vector/recipe.h"

namespace cubesim::vec {

// As it lies in UB: `count` times `length` along the axis, times `width`. Rows have no width.
struct TileShape {
  std::int64_t count = 1;
  std::int64_t length = 1;
  std::int64_t width = 0;

  [[nodiscard]] std::int64_t elements() const { return count * length * std::max<std::int64_t>(1, width); }
  [[nodiscard]] std::int64_t statistics() const { return count * std::max<std::int64_t>(1, width); }
};

struct Tile {
  TileShape shape;
  // Of the inputs and outputs. Of a statistic's output, all of the tile's.
  PerValue<GmRegion> regions{};
  bool continues = false;  // Its reduction adds to the last tile's.
};

struct WorkerPlan {
  Recipe recipe;
  TileShape largest;
  std::int64_t buffers = 2;
  bool has_registers = false;
  bool keeps_other = false;  // It is broadcast, so one tile may need what the last did.
  bool row_by_row = false;   // The scalar unit reads each row's statistics.
  Cycles per_tile;

  [[nodiscard]] RingSize room_for(Value value) const;
  [[nodiscard]] Bytes ub_needed() const;
};

class TileWorker {
 public:
  TileWorker(const WorkerPlan& plan, InstructionSink& sink);

  void work(const Tile& tile, std::span<const Step> steps, std::span<const Step> closing = {});
  void finish();

 private:
  // Statistics gather in UB, and leave when no more fit or the next belong elsewhere.
  struct Gathered {
    LocalSpan slot;
    GmRegion region;
  };

  void run(const Tile& tile, const Step& step);
  void reduce(const Tile& tile, const Step& step);
  void spread(Value statistic);
  LocalSpan room_in_output(Value output, const GmRegion& region);
  void flush(Value output);
  void store(Value output, const LocalSpan& slot, const GmRegion& region);
  [[nodiscard]] LocalSpan span_of(Value value) const;
  [[nodiscard]] std::int32_t repeats_by_rows() const;
  BufferRing& ring(Value value) { return rings_[value].value(); }

  const WorkerPlan& plan_;
  InstructionSink& sink_;
  VectorPipe pipe_;
  PerValue<std::optional<BufferRing>> rings_;
  PerValue<LocalSpan> places_{};
  LocalSpan partial_;  // A piece's share of a statistic.
  PerValue<GmRegion> held_{};
  std::int64_t held_other_elements_ = 0;
  PerValue<Gathered> gathered_{};
  PerValue<bool> is_spread_{};

  TileShape shape_;  // Of what the instructions work on: the tile, or one of its rows.
  std::int64_t row_ = 0;
};

}  // namespace cubesim::vec
