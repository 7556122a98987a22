#include "models/blocks/vector_stage.h"

namespace cubesim {
namespace {

Bytes ub_row_bytes(const FusedPlan& plan, std::int64_t columns) {
  return {round_up((size_of(plan.problem.c.dtype) * round_up(columns, kFractalRows)).count, (32_B).count)};
}

std::int64_t ub_buffers_through_gm(Epilogue epilogue) {
  if (epilogue == Epilogue::kNone) return 1;
  return epilogue == Epilogue::kAdd ? 3 : 2;
}

Bytes landing_bytes(const FusedPlan& plan, std::int64_t rows, std::int64_t columns) {
  return ub_row_bytes(plan, columns) * ceil_div(rows, plan.lanes);
}

}  // namespace

Bytes least_ub_needed(const FusedPlan& plan, VectorPath path) {
  const Mnk& base = plan.tiling.base;
  const Bytes row = ub_row_bytes(plan, base.n);
  if (path == VectorPath::kThroughGm) return row * ub_buffers_through_gm(plan.epilogue);
  return landing_bytes(plan, base.m, base.n) + (plan.epilogue == Epilogue::kAdd ? row : 0_B);
}

LocalSpan landing_span(const FusedPlan& plan, const Tile& tile) {
  return {Buffer::kUb, 0_B, landing_bytes(plan, tile.extent[Axis::kM].size, tile.extent[Axis::kN].size)};
}

VectorStage::VectorStage(const FusedPlan& plan, InstructionSink& sink, CoreResources& resources, int share, int sharers)
    : plan_(plan), sink_(sink), share_(share), sharers_(sharers) {
  const Mnk& base = plan.tiling.base;
  const Bytes ub = plan.problem.buffer_size[Buffer::kUb];
  resources.reserve(Buffer::kUb, ub);
  for (const auto& [one, another] :
       {std::pair{Pipe::kMte2, Pipe::kVector}, {Pipe::kVector, Pipe::kMte3}, {Pipe::kMte2, Pipe::kMte3}})
    flags_[one][another] = flags_[another][one] = static_cast<std::uint8_t>(resources.flags(one, another));
  const Bytes row = ub_row_bytes(plan, base.n);
  if (plan.vector_path == VectorPath::kDirect) {
    buffer_ = landing_bytes(plan, base.m, base.n);
    piece_rows_ = adds() ? (ub - buffer_).count / row.count : base.m;
  } else {
    piece_rows_ = ub.count / ub_buffers_through_gm(plan.epilogue) / row.count;
    buffer_ = row * piece_rows_;
  }
}

// The backward flags say that the Vector pipe has read its inputs, and that MTE3 has read the output.
void VectorStage::start() const {
  if (plan_.vector_path == VectorPath::kNone) return;
  const bool is_direct = plan_.vector_path == VectorPath::kDirect;
  if (!is_direct || adds()) set(computes() ? Pipe::kVector : Pipe::kMte3, Pipe::kMte2);
  if (!is_direct && computes()) set(Pipe::kMte3, Pipe::kVector);
}

void VectorStage::finish() const {
  if (plan_.vector_path == VectorPath::kNone) return;
  const bool is_direct = plan_.vector_path == VectorPath::kDirect;
  if (!is_direct || adds()) wait(computes() ? Pipe::kVector : Pipe::kMte3, Pipe::kMte2);
  if (!is_direct && computes()) wait(Pipe::kMte3, Pipe::kVector);
}

void VectorStage::process(const Tile& tile) const {
  if (plan_.vector_path == VectorPath::kNone) return;
  const Extent& all_rows = tile.extent[Axis::kM];
  const Extent rows = all_rows.piece(share_, ceil_div(all_rows.size, sharers_));
  for (std::int64_t piece = 0; piece * piece_rows_ < rows.size; ++piece) {
    sink_.emit(ScalarWork{plan_.epilogue_per_piece});
    if (plan_.vector_path == VectorPath::kDirect) {
      const Bytes offset = ub_row_bytes(plan_, tile.extent[Axis::kN].size) * piece * piece_rows_;
      process_in_place(tile, rows.piece(piece, piece_rows_), offset);
    } else {
      process_through_gm(tile, rows.piece(piece, piece_rows_));
    }
  }
}

void VectorStage::process_through_gm(const Tile& tile, Extent rows) const {
  const Extent& columns = tile.extent[Axis::kN];
  const Bytes size = ub_row_bytes(plan_, columns.size) * rows.size;
  const LocalSpan x{Buffer::kUb, 0_B, size};
  const LocalSpan y{Buffer::kUb, buffer_, size};
  const LocalSpan addend{Buffer::kUb, buffer_ * 2, size};
  const Pipe reader = computes() ? Pipe::kVector : Pipe::kMte3;
  const GmRegion result = plan_.c.region(tile.batch, rows, columns);

  wait(reader, Pipe::kMte2);
  sink_.emit(CopyIn{plan_.output_region(tile, rows), x});
  if (adds()) sink_.emit(CopyIn{plan_.addend.region(tile.batch, rows, columns), addend});
  sync(Pipe::kMte2, reader);
  if (!computes()) {
    sink_.emit(CopyOut{x, result, plan_.splits_k()});
    set(reader, Pipe::kMte2);
    return;
  }
  wait(Pipe::kMte3, Pipe::kVector);
  compute(x, addend, y);
  set(reader, Pipe::kMte2);
  sync(Pipe::kVector, Pipe::kMte3);
  sink_.emit(CopyOut{y, result});
  set(Pipe::kMte3, Pipe::kVector);
}

void VectorStage::process_in_place(const Tile& tile, Extent rows, Bytes offset) const {
  const Extent& columns = tile.extent[Axis::kN];
  const Bytes size = ub_row_bytes(plan_, columns.size) * rows.size;
  const LocalSpan x{Buffer::kUb, offset, size};
  const LocalSpan addend{Buffer::kUb, buffer_, size};
  if (adds()) {
    wait(Pipe::kVector, Pipe::kMte2);
    sink_.emit(CopyIn{plan_.addend.region(tile.batch, rows, columns), addend});
    sync(Pipe::kMte2, Pipe::kVector);
  }
  compute(x, addend, x);
  if (adds()) set(Pipe::kVector, Pipe::kMte2);
  sync(Pipe::kVector, Pipe::kMte3);
  sink_.emit(CopyOut{x, plan_.c.region(tile.batch, rows, columns)});
}

void VectorStage::compute(const LocalSpan& x, const LocalSpan& addend, const LocalSpan& y) const {
  constexpr VectorFunction kAdd = vector_function("add"), kAdds = vector_function("adds"),
                           kMul = vector_function("mul"), kMuls = vector_function("muls"),
                           kExp = vector_function("exp"), kDiv = vector_function("div"),
                           kLeakyRelu = vector_function("leaky_relu");
  const DType dtype = plan_.problem.c.dtype;
  if (plan_.epilogue != Epilogue::kGelu) {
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
    if (!plan_.has_vector_registers && &step != steps.data()) sink_.emit(PipeBarrier{Pipe::kVector});
    sink_.emit(step);
  }
}

void VectorStage::sync(Pipe from, Pipe to) const {
  set(from, to);
  wait(from, to);
}

}  // namespace cubesim
