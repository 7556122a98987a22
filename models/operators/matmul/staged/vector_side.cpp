// An AIV of a quantised product: it unpacks operands for the cube, piece by piece, and then may scale the results.
#include <algorithm>
#include <bit>

#include "models/blocks/buffer_ring.h"
#include "models/blocks/vector_pipe.h"
#include "models/operators/matmul/staged/dequantiser.h"
#include "models/operators/matmul/staged/functions.h"

namespace cubesim::staged {
namespace {

// A rectangle of an operand.
struct Piece {
  Axis axis = Axis::kN;
  std::int64_t batch = 0;
  Extent outer;
  Extent k;
  std::int64_t elements_before = 0;  // In the pieces of the same whole.

  [[nodiscard]] std::int64_t elements() const { return round_up(outer.size * k.size, 64); }
};

class Unpacker {
 public:
  Unpacker(const Job& job, const CoreId& core, InstructionSink& sink)
      : job_(job), core_(core), sink_(sink), vector_(sink, job.has_vector_registers) {}

  // All the AIVs take the pieces of a rectangle in turn, and write them to `target`, where it starts at `origin`.
  void share_out(const Piece& whole, const MatrixLayout& target, std::int64_t matrix, std::int64_t origin = 0) {
    const std::int64_t aivs = job_.tiling.cores * job_.lanes;
    const std::int64_t terms = whole.axis == Axis::kM ? job_.stages.terms : 1;
    for_each_piece(whole, aivs, (core_.index + aivs - dealt_ % aivs) % aivs, [&](const Piece& piece) {
      const LocalSpan result = convert(piece);
      const Extent outer{(piece.outer.begin - origin) * terms, piece.outer.size * terms};
      sink_.emit(CopyOut{result, job_.region_of(target, piece.axis, matrix, outer, piece.k)});
      results_.release();
    });
  }

  // The group's AIVs each fill a part of a slot of L1.
  void fill(const Piece& chunk, const LocalSpan& slot) {
    bool is_free = job_.fills_l1_ahead() && filled_++ < 2;
    const auto await_slot = [&] {
      if (!std::exchange(is_free, true)) sink_.emit(CrossCoreWait{kWeightsUsed});
    };

    for_each_piece(chunk, job_.lanes, core_.lane, [&](const Piece& piece) {
      const LocalSpan result = convert(piece);
      await_slot();
      const auto place = [&](std::int64_t elements) {
        return slot.size * elements / (chunk.outer.size * chunk.k.size);
      };
      const Bytes begin = place(piece.elements_before);
      sink_.emit(CopyToL1{
          result, part_of(slot, begin, place(piece.elements_before + piece.outer.size * piece.k.size) - begin)});
      results_.release();
    });
    await_slot();
    sink_.emit(CrossCoreSet{Pipe::kMte3, kWeightsReady});
  }

  void finish() {
    if (filled_ > 1) sink_.emit(CrossCoreWait{kWeightsUsed});  // It was for a chunk after the last.
    inputs_.finish();
    results_.finish();
  }

 private:
  static constexpr Bytes kRoomForFactors = 4_KiB;

  [[nodiscard]] Width input_width() const {
    return width_of(job_.stages.terms > 1 ? job_.spec.a.dtype : job_.spec.b.dtype);
  }
  [[nodiscard]] Width result_width() const { return {width_of(job_.stages.cube_dtype).bits * job_.stages.terms}; }
  // Registers hold what is between two instructions.
  [[nodiscard]] Width scratch_width() const {
    return {job_.has_vector_registers ? 0 : job_.stages.terms > 1 ? 64 : 32};
  }

  [[nodiscard]] std::int64_t elements_that_fit() const {
    const Width each{2 * input_width().bits + 2 * result_width().bits + scratch_width().bits};
    const std::int64_t most = each.count_in(job_.problem.buffer_size[Buffer::kUb] - kRoomForFactors * 4);
    return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(most)));
  }

  // A piece is some stored rows, or parts of long ones. It visits every `sharers`-th, from `first` on.
  template <typename Visit>
  void for_each_piece(const Piece& whole, std::int64_t sharers, std::int64_t first, const Visit& visit) {
    const bool along_k = job_.problem.rows_run_along_k(whole.axis);
    const Extent rows = along_k ? whole.outer : whole.k;
    const Extent columns = along_k ? whole.k : whole.outer;
    const std::int64_t unit = job_.stored[whole.axis].is_nz() ? kFractalRows : 1;
    const std::int64_t width = std::min({columns.size, piece_ / unit, std::int64_t{1024}});
    const std::int64_t across = ceil_div(columns.size, width);
    const std::int64_t height =
        std::min(piece_ / width / unit, ceil_div(ceil_div(rows.size, unit) * across, sharers)) * unit;
    const std::int64_t pieces = ceil_div(rows.size, height) * across;
    for (std::int64_t number = first; number < pieces; number += sharers) {
      const Extent some_rows = rows.piece(number / across, height);
      const Extent some_columns = columns.piece(number % across, width);
      visit(
          Piece{whole.axis, whole.batch, along_k ? some_rows : some_columns, along_k ? some_columns : some_rows,
                (some_rows.begin - rows.begin) * columns.size + some_rows.size * (some_columns.begin - columns.begin)});
    }
    dealt_ += pieces;
  }

  LocalSpan load_factors(const MatrixLayout& factors, const Piece& piece, const LocalSpan& room) const {
    if (factors.rows == 0 || job_.stages.scaler != Scaler::kUnpacking) return {};
    const GmRegion region = job_.factors_of(factors, piece.batch, piece.outer, piece.k);
    const LocalSpan target = part_of(room, 0_B, std::min(in_ub_blocks(region.size()), room.size));
    sink_.emit(CopyIn{region, target});
    return target;
  }

  LocalSpan convert(const Piece& piece) {
    sink_.emit(ScalarWork{job_.per_piece});
    const LocalSpan slot = inputs_.claim(input_width() * piece.elements());
    sink_.emit(CopyIn{job_.region_of(job_.stored[piece.axis], piece.axis, piece.batch, piece.outer, piece.k), slot});
    const LocalSpan room = part_of(slot, input_width() * piece_, kRoomForFactors);
    const LocalSpan factors = load_factors(job_.scales[Axis::kN], piece, room);
    const LocalSpan offsets = load_factors(job_.zero_points, piece, part_of(room, room.size, room.size));
    inputs_.publish();
    const LocalSpan result = results_.claim(result_width() * piece.elements());
    job_.stages.terms > 1 ? split(slot, result, piece.elements())
                          : widen(slot, result, piece.elements(), factors, offsets);
    inputs_.release();
    results_.publish();
    return result;
  }

  // Without registers, bf16 has no arithmetic of its own.
  void widen(const LocalSpan& narrow, const LocalSpan& wide, std::int64_t elements, const LocalSpan& factors,
             const LocalSpan& offsets) {
    vector_.run({kCast, DType::kFp16, wide, narrow});
    if (job_.stages.scaler != Scaler::kUnpacking) return;
    const bool in_fp32 = job_.stages.cube_dtype == DType::kBf16 && !job_.has_vector_registers;
    const DType dtype = in_fp32 ? DType::kFp32 : DType::kFp16;
    const LocalSpan values = in_fp32 ? LocalSpan{Buffer::kUb, scratch_, kAccumulatorBytes * elements} : wide;
    if (in_fp32) vector_.run({kCast, dtype, values, wide});
    if (job_.spec.quantisation.zero_point)
      vector_.run({offsets.size > 0_B ? kAdd : kAdds, dtype, values, values, offsets});
    vector_.run({factors.size > 0_B ? kMul : kMuls, dtype, values, values, factors});
    if (in_fp32) vector_.run({kCast, dtype, wide, values});
  }

  // Each term is what the earlier ones left over, scaled up and rounded.
  void split(const LocalSpan& row, const LocalSpan& terms, std::int64_t elements) {
    const auto scratch = [&](std::int64_t number) {
      return job_.has_vector_registers
                 ? row
                 : LocalSpan{Buffer::kUb, scratch_ + kAccumulatorBytes * piece_ * number, kAccumulatorBytes * elements};
    };
    const LocalSpan rest = scratch(0);
    const LocalSpan rounded = scratch(1);
    vector_.run({kCast, DType::kFp32, rest, row});
    vector_.run({kAbs, DType::kFp32, rounded, rest});
    vector_.run({kMax, DType::kFp32, rounded, rounded, rounded});
    const Bytes each = terms.size / job_.stages.terms;
    for (std::int64_t term = 0; term < job_.stages.terms; ++term) {
      if (term > 0) vector_.run({kSub, DType::kFp32, rest, rest, rounded});
      vector_.run({kMuls, DType::kFp32, rest, rest});
      vector_.run({kCast, DType::kFp32, rounded, rest});
      vector_.run({kCast, DType::kFp32, part_of(terms, each * term, each), rounded});
    }
  }

  const Job& job_;
  CoreId core_;
  InstructionSink& sink_;
  VectorPipe vector_;
  std::int64_t piece_ = elements_that_fit();
  std::int64_t dealt_ = 0;
  std::int64_t filled_ = 0;
  CoreResources resources_;
  Bytes scratch_ = resources_.reserve(Buffer::kUb, scratch_width() * piece_);
  BufferRing inputs_{sink_,       resources_,   Buffer::kUb, {input_width() * piece_ + kRoomForFactors * 2, 2},
                     Pipe::kMte2, Pipe::kVector};
  BufferRing results_{sink_, resources_, Buffer::kUb, {result_width() * piece_, 2}, Pipe::kVector, Pipe::kMte3};
};

void unpack_first(const Job& job, Unpacker& unpacker) {
  const auto [m, n, k] = job.spec.shape;
  for (const Axis axis : kAxes) {
    if (job.inputs[axis].id == job.stored[axis].id) continue;
    for (std::int64_t batch = 0; batch < (axis == Axis::kM ? job.spec.batch : job.spec.matrices_of_b()); ++batch) {
      if (axis == Axis::kN && job.is_grouped() && job.spec.groups[batch] == 0) continue;
      unpacker.share_out({axis, batch, {0, axis == Axis::kM ? m : n}, {0, k}}, job.inputs[axis], batch);
    }
  }
}

// The barrier that ends a wave also says that every AIC is done with the slot that the next one takes.
void widen_panels(const Job& job, Unpacker& unpacker, InstructionSink& sink) {
  Waves waves(job);
  for (bool has_wave = waves.advance(); has_wave;) {
    for (const Block& panel : waves.panels()) {
      const Extent& columns = panel.extent[Axis::kN];
      unpacker.share_out({Axis::kN, panel.batch, columns, panel.k}, job.inputs[Axis::kN], waves.place_of(panel),
                         columns.begin);
    }
    has_wave = waves.advance();
    if (has_wave && waves.number() >= kPanelSlots) sink.emit(CrossCoreWait{kWeightsUsed});
    sync_all_aivs(sink);
    sink.emit(CrossCoreSet{Pipe::kMte3, kWeightsReady});
  }
}

class L1Filler final : public InputFeed {
 public:
  explicit L1Filler(Unpacker& unpacker) : unpacker_(unpacker) {}

  std::optional<GmRegion> source_of(Axis axis, std::int64_t batch, const Chunk& chunk,
                                    const LocalSpan& target) override {
    if (axis == Axis::kN) unpacker_.fill({axis, batch, chunk.outer, chunk.k}, target);
    return std::nullopt;
  }

 private:
  Unpacker& unpacker_;
};

void unpack(const Job& job, const CoreId& core, InstructionSink& sink) {
  Unpacker unpacker(job, core, sink);
  if (job.stages.unpacking == Unpacking::kWidenThroughGm) {
    widen_panels(job, unpacker, sink);
  } else if (job.stages.unpacking == Unpacking::kWidenIntoL1) {
    L1Filler filler(unpacker);
    CallbackSink nowhere([](const Instruction& /*instruction*/, int /*line*/) {});
    run_blocks(job, core.group, nowhere, &filler);
  } else {
    unpack_first(job, unpacker);
    sync_all_aivs(sink);
    sink.emit(CrossCoreSet{Pipe::kMte3, kWeightsReady});
  }
  unpacker.finish();
}

}  // namespace

void run_aiv(const Job& job, const CoreId& core, InstructionSink& sink) {
  sink.emit(ScalarWork{job.mixed_start_up + job.split_start_up});
  if (job.stages.unpacking != Unpacking::kNone) unpack(job, core, sink);
  if (job.stages.scaler == Scaler::kAivs) dequantise_tiles(job, core, sink);
  sink.emit(PipeBarrier{});
}

}  // namespace cubesim::staged
