#include "models/blocks/vector_stage.h"

namespace cubesim {
namespace {

Bytes ub_row_bytes(const MatmulJob& job, std::int64_t columns) {
  return {round_up((size_of(job.problem.c.dtype) * round_up(columns, kFractalRows)).count, (32_B).count)};
}

std::int64_t ub_buffers_through_gm(Epilogue epilogue) {
  if (epilogue == Epilogue::kNone) return 1;
  return epilogue == Epilogue::kAdd ? 3 : 2;
}

Bytes landing_bytes(const MatmulJob& job, std::int64_t rows, std::int64_t columns) {
  return ub_row_bytes(job, columns) * ceil_div(rows, job.lanes);
}

}  // namespace

Bytes least_ub_needed(const MatmulJob& job, VectorPath path) {
  const Mnk& base = job.tiling.base;
  const Bytes row = ub_row_bytes(job, base.n);
  if (path == VectorPath::kThroughGm) return row * ub_buffers_through_gm(job.schedule.epilogue);
  return landing_bytes(job, base.m, base.n) + (job.schedule.epilogue == Epilogue::kAdd ? row : 0_B);
}

LocalSpan landing_span(const MatmulJob& job, const Tile& tile) {
  return {Buffer::kUb, 0_B, landing_bytes(job, tile.extent[Axis::kM].size, tile.extent[Axis::kN].size)};
}

VectorStage::VectorStage(const MatmulJob& job, InstructionSink& sink, int share, int sharers)
    : job_(job), sink_(sink), share_(share), sharers_(sharers) {
  const Mnk& base = job.tiling.base;
  const Bytes ub = job.problem.buffer_size[Buffer::kUb];
  const Bytes row = ub_row_bytes(job, base.n);
  if (job.vector_path == VectorPath::kDirect) {
    buffer_ = landing_bytes(job, base.m, base.n);
    piece_rows_ = adds() ? (ub - buffer_).count / row.count : base.m;
  } else {
    piece_rows_ = ub.count / ub_buffers_through_gm(job.schedule.epilogue) / row.count;
    buffer_ = row * piece_rows_;
  }
}

// The backward flags say that the Vector pipe has read its inputs, and that MTE3 has read the output.
void VectorStage::start() const {
  if (job_.vector_path == VectorPath::kNone) return;
  const bool is_direct = job_.vector_path == VectorPath::kDirect;
  if (!is_direct || adds()) sink_.emit(SetFlag{computes() ? Pipe::kVector : Pipe::kMte3, Pipe::kMte2});
  if (!is_direct && computes()) sink_.emit(SetFlag{Pipe::kMte3, Pipe::kVector});
}

void VectorStage::finish() const {
  if (job_.vector_path == VectorPath::kNone) return;
  const bool is_direct = job_.vector_path == VectorPath::kDirect;
  if (!is_direct || adds()) sink_.emit(WaitFlag{computes() ? Pipe::kVector : Pipe::kMte3, Pipe::kMte2});
  if (!is_direct && computes()) sink_.emit(WaitFlag{Pipe::kMte3, Pipe::kVector});
}

void VectorStage::process(const Tile& tile) const {
  if (job_.vector_path == VectorPath::kNone) return;
  const Extent& all_rows = tile.extent[Axis::kM];
  const Extent rows = all_rows.piece(share_, ceil_div(all_rows.size, sharers_));
  for (std::int64_t piece = 0; piece * piece_rows_ < rows.size; ++piece) {
    sink_.emit(ScalarWork{job_.epilogue_per_piece});
    if (job_.vector_path == VectorPath::kDirect) {
      const Bytes offset = ub_row_bytes(job_, tile.extent[Axis::kN].size) * piece * piece_rows_;
      process_in_place(tile, rows.piece(piece, piece_rows_), offset);
    } else {
      process_through_gm(tile, rows.piece(piece, piece_rows_));
    }
  }
}

void VectorStage::process_through_gm(const Tile& tile, Extent rows) const {
  const Extent& columns = tile.extent[Axis::kN];
  const Bytes size = ub_row_bytes(job_, columns.size) * rows.size;
  const LocalSpan x{Buffer::kUb, 0_B, size};
  const LocalSpan y{Buffer::kUb, buffer_, size};
  const LocalSpan addend{Buffer::kUb, buffer_ * 2, size};
  const Pipe reader = computes() ? Pipe::kVector : Pipe::kMte3;
  const GmRegion result = job_.c.region(tile.batch, rows, columns);

  sink_.emit(WaitFlag{reader, Pipe::kMte2});
  sink_.emit(CopyIn{job_.output_region(tile, rows), x});
  if (adds()) sink_.emit(CopyIn{job_.addend.region(tile.batch, rows, columns), addend});
  sync(Pipe::kMte2, reader);
  if (!computes()) {
    sink_.emit(CopyOut{x, result, job_.splits_k()});
    sink_.emit(SetFlag{reader, Pipe::kMte2});
    return;
  }
  sink_.emit(WaitFlag{Pipe::kMte3, Pipe::kVector});
  compute(x, addend, y);
  sink_.emit(SetFlag{reader, Pipe::kMte2});
  sync(Pipe::kVector, Pipe::kMte3);
  sink_.emit(CopyOut{y, result});
  sink_.emit(SetFlag{Pipe::kMte3, Pipe::kVector});
}

void VectorStage::process_in_place(const Tile& tile, Extent rows, Bytes offset) const {
  const Extent& columns = tile.extent[Axis::kN];
  const Bytes size = ub_row_bytes(job_, columns.size) * rows.size;
  const LocalSpan x{Buffer::kUb, offset, size};
  const LocalSpan addend{Buffer::kUb, buffer_, size};
  if (adds()) {
    sink_.emit(WaitFlag{Pipe::kVector, Pipe::kMte2});
    sink_.emit(CopyIn{job_.addend.region(tile.batch, rows, columns), addend});
    sync(Pipe::kMte2, Pipe::kVector);
  }
  compute(x, addend, x);
  if (adds()) sink_.emit(SetFlag{Pipe::kVector, Pipe::kMte2});
  sync(Pipe::kVector, Pipe::kMte3);
  sink_.emit(CopyOut{x, job_.c.region(tile.batch, rows, columns)});
}

void VectorStage::compute(const LocalSpan& x, const LocalSpan& addend, const LocalSpan& y) const {
  using enum VectorFunction;
  const DType dtype = job_.problem.c.dtype;
  if (job_.schedule.epilogue != Epilogue::kGelu) {
    sink_.emit(adds() ? VectorOp{kAdd, dtype, y, x, addend} : VectorOp{kLeakyRelu, dtype, y, x});
    return;
  }
  // x / (1 + exp(-1.595769 (x + 0.044715 x^3))). The 950 keeps the intermediate values in registers.
  const std::array<VectorOp, 8> steps{{{kMul, dtype, y, x, x},
                                       {kMul, dtype, y, y, x},
                                       {kMuls, dtype, y, y},
                                       {kAdd, dtype, y, y, x},
                                       {kMuls, dtype, y, y},
                                       {kExp, dtype, y, y},
                                       {kAdds, dtype, y, y},
                                       {kDiv, dtype, y, x, y}}};
  for (const VectorOp& step : steps) {
    if (job_.is_a2 && &step != steps.data()) sink_.emit(PipeBarrier{Pipe::kVector});
    sink_.emit(step);
  }
}

void VectorStage::sync(Pipe from, Pipe to) const {
  sink_.emit(SetFlag{from, to});
  sink_.emit(WaitFlag{from, to});
}

}  // namespace cubesim
