#include "models/blocks/reduction.h"

#include <algorithm>
#include <utility>

namespace cubesim {
namespace {

constexpr Bytes kUbBlock = 32_B;

Bytes padded_piece_bytes(const Block& piece, DType dtype) {
  const Bytes row = size_of(dtype) * round_up(piece.extent[Axis::kN].size, kFractalRows);
  return Bytes{round_up(row.count, kUbBlock.count)} * piece.extent[Axis::kM].size;
}

// The pieces have whole rows if one fits.
template <typename Visit>
void for_each_piece(const Block& part, DType dtype, Bytes room, Visit visit) {
  const Extent& rows = part.extent[Axis::kM];
  const Extent& columns = part.extent[Axis::kN];
  if (rows.size <= 0 || columns.size <= 0) return;
  const std::int64_t unit = std::max(kFractalRows, c0_of(dtype));
  const std::int64_t elements = std::max(room.count / size_of(dtype).count / unit * unit, unit);
  const std::int64_t width = std::min(round_up(columns.size, unit), elements);
  const std::int64_t height = elements / width;
  for (std::int64_t row = 0; row * height < rows.size; ++row) {
    for (std::int64_t column = 0; column * width < columns.size; ++column)
      visit(Block{part.batch, {{rows.piece(row, height), columns.piece(column, width)}}, part.k});
  }
}

GmRegion region_in_c(const ReductionPlan& plan, const Block& piece) {
  return plan.c.region(piece.batch, piece.extent[Axis::kM], piece.extent[Axis::kN]);
}

}  // namespace

Block share_of(Block block, std::int64_t share, std::int64_t sharers) {
  constexpr std::int64_t kLeastColumns = 128;
  Extent& rows = block.extent[Axis::kM];
  Extent& columns = block.extent[Axis::kN];
  const std::int64_t across = std::max<std::int64_t>(sharers / rows.size, 1);
  rows = rows.piece(share / across, ceil_div(rows.size, sharers / across));
  columns = columns.piece(share % across, round_up(ceil_div(columns.size, across), kLeastColumns));
  return block;
}

void meet_all_aivs(InstructionSink& sink, std::uint8_t flag) {
  sink.emit(CrossCoreSet{Pipe::kMte3, flag, CrossCoreScope::kAllOfKind});
  sink.emit(CrossCoreWait{flag});
}

Reduction::Reduction(const ReductionPlan& plan, InstructionSink& sink, CoreResources& resources)
    : plan_(plan), sink_(sink), first_free_flag_(resources.flags(Pipe::kMte2, Pipe::kMte3, 2)) {
  for (const auto& [one, another] :
       {std::pair{Pipe::kMte2, Pipe::kVector}, {Pipe::kVector, Pipe::kMte3}, {Pipe::kMte2, Pipe::kMte3}})
    flags_[one][another] = flags_[another][one] = static_cast<std::uint8_t>(resources.flags(one, another));
}

void Reduction::start() const {
  for (const int half : {0, 1}) sink_.emit(SetFlag{Pipe::kMte3, Pipe::kMte2, free_flag(half)});
}

void Reduction::finish() const {
  for (const int half : {0, 1}) sink_.emit(WaitFlag{Pipe::kMte3, Pipe::kMte2, free_flag(half)});
}

void Reduction::run(const PartialSums& sums, const Block& part) {
  constexpr Bytes kLeastPiece = 512_B;
  const Bytes half = plan_.ub / 2;
  const std::int64_t most = plan_.fetches_copies_together ? half.count / kLeastPiece.count - 1 : 1;
  const std::int64_t addends = std::min(sums.copies - 1, std::max<std::int64_t>(most, 1));
  for_each_piece(part, plan_.summed, half / (addends + 1),
                 [&](const Block& piece) { run_piece(sums, piece, addends); });
}

// UB has room for `addends` copies beside the sum.
void Reduction::run_piece(const PartialSums& sums, const Block& piece, std::int64_t addends) {
  constexpr VectorFunction kAdd = vector_function("add"), kCast = vector_function("cast");
  const Bytes size = padded_piece_bytes(piece, plan_.summed);
  const Bytes begin = kUbBlock * (plan_.ub.count / 2 / kUbBlock.count) * half_;
  const auto buffer = [&](std::int64_t index) { return LocalSpan{Buffer::kUb, begin + size * index, size}; };
  const LocalSpan sum = buffer(0);
  const LocalSpan result{Buffer::kUb, begin, padded_piece_bytes(piece, plan_.result)};
  const bool casts = plan_.summed != plan_.result;

  sink_.emit(ScalarWork{plan_.per_piece});
  sink_.emit(WaitFlag{Pipe::kMte3, Pipe::kMte2, free_flag(half_)});
  sink_.emit(CopyIn{sums.region(plan_.workspace, 0, piece), sum});
  for (std::int64_t done = 1; done < sums.copies; done += addends) {
    const std::int64_t count = std::min(addends, sums.copies - done);
    if (done > 1) sync(Pipe::kVector, Pipe::kMte2);
    for (std::int64_t copy = 0; copy < count; ++copy)
      sink_.emit(CopyIn{sums.region(plan_.workspace, done + copy, piece), buffer(copy + 1)});
    sync(Pipe::kMte2, Pipe::kVector);
    for (std::int64_t copy = 0; copy < count; ++copy) {
      if (copy > 0) sink_.emit(PipeBarrier{Pipe::kVector});
      sink_.emit(VectorOp{kAdd, plan_.summed, sum, sum, buffer(copy + 1)});
    }
  }
  if (casts && sums.copies == 1) sync(Pipe::kMte2, Pipe::kVector);
  if (casts && sums.copies > 1) sink_.emit(PipeBarrier{Pipe::kVector});
  if (casts) sink_.emit(VectorOp{kCast, plan_.summed, result, sum});
  sync(casts || sums.copies > 1 ? Pipe::kVector : Pipe::kMte2, Pipe::kMte3);
  sink_.emit(CopyOut{result, region_in_c(plan_, piece)});
  sink_.emit(SetFlag{Pipe::kMte3, Pipe::kMte2, free_flag(half_)});
  half_ ^= 1;
}

void Reduction::sync(Pipe from, Pipe to) const {
  sink_.emit(SetFlag{from, to, flags_[from][to]});
  sink_.emit(WaitFlag{from, to, flags_[from][to]});
}

void zero_result(const ReductionPlan& plan, std::int64_t batch, std::int64_t share, std::int64_t sharers,
                 InstructionSink& sink, CoreResources& resources) {
  constexpr VectorFunction kDuplicate = vector_function("duplicate");
  const auto flag = static_cast<std::uint8_t>(resources.flags(Pipe::kVector, Pipe::kMte3));
  Block part = share_of({0, {{Extent{0, plan.c.rows}, Extent{0, plan.c.cols}}}}, share, sharers);
  bool has_zeros = false;
  for (; part.batch < batch; ++part.batch) {
    for_each_piece(part, plan.result, plan.ub, [&](const Block& piece) {
      const LocalSpan zeros{Buffer::kUb, 0_B, padded_piece_bytes(piece, plan.result)};
      if (!std::exchange(has_zeros, true)) {  // The first piece is the largest.
        sink.emit(VectorOp{kDuplicate, plan.result, zeros});
        sink.emit(SetFlag{Pipe::kVector, Pipe::kMte3, flag});
        sink.emit(WaitFlag{Pipe::kVector, Pipe::kMte3, flag});
      }
      sink.emit(ScalarWork{plan.per_piece});
      sink.emit(CopyOut{zeros, region_in_c(plan, piece)});
    });
  }
}

}  // namespace cubesim
