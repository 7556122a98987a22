#include "models/operators/source/record/decoding.h"

#include <algorithm>

namespace cubesim::ascendc {
namespace {

UnitFlag unit_flag_of(wire::Int mode) {
  return mode == 3 ? UnitFlag::kRelease : mode == 2 ? UnitFlag::kHold : UnitFlag::kOff;
}

}  // namespace

LocalSpan span_of(const wire::Span& span) {
  if (span.size == 0) return {};
  return {decoded<Buffer>(span.memory, kBuffers.size()), {span.offset}, {span.size}};
}

Instruction instruction_of(const wire::Transfer& transfer, TensorId tensor) {
  const GmRegion region{tensor, static_cast<std::int32_t>(transfer.rows), 0_B, {transfer.row_bytes}, {transfer.stride}};
  const LocalSpan local = span_of(transfer.local);
  if (transfer.to_gm == 0) return CopyIn{region, local, transfer.nd_to_nz != 0};
  if (local.buffer != Buffer::kL0C) return CopyOut{local, region, transfer.is_atomic != 0};
  return Fixpipe{local, region, unit_flag_of(transfer.unit_flag), transfer.is_atomic != 0, span_of(transfer.scale)};
}

Instruction instruction_of(const wire::Move& move) {
  const LocalSpan source = span_of(move.source);
  const LocalSpan target = span_of(move.target);
  if (target.buffer == Buffer::kL1) return CopyToL1{source, target, unit_flag_of(move.unit_flag)};
  if (target.buffer == Buffer::kUb)
    return FixpipeToUb{source, target, unit_flag_of(move.unit_flag), span_of(move.scale)};
  return LoadData{source, target};
}

Instruction instruction_of(const wire::Mmad& mmad) {
  return Mmad{mmad.m,
              mmad.n,
              mmad.k,
              dtype_of(mmad.type),
              unit_flag_of(mmad.unit_flag),
              mmad.accumulates != 0,
              {mmad.a},
              {mmad.b},
              {mmad.c},
              mmad.bias < 0 ? std::nullopt : std::optional(Bytes{mmad.bias})};
}

Instruction instruction_of(const wire::Vector& vector, std::string_view function) {
  const auto row =
      std::ranges::find(kVectorInstructions, function, &VectorInstruction::call) - kVectorInstructions.begin();
  const DType dtype = dtype_of(vector.type);
  VectorOp op{decoded<VectorFunction>(row, kVectorInstructions.size()),
              is_packed(dtype) ? DType::kInt8 : dtype,
              span_of(vector.target),
              span_of(vector.source),
              span_of(vector.second_source),
              vector.repeats};
  // Some forms have a register or a constant in an operand's place, and the kernel language has only tensors.
  const std::size_t sources = row_of(op.function).sources;
  if (op.target.size == 0_B) op.target = op.source;
  op.source = sources < 1 ? LocalSpan{} : op.source.size == 0_B ? op.target : op.source;
  op.second_source = sources < 2 ? LocalSpan{} : op.second_source.size == 0_B ? op.source : op.second_source;
  return op;
}

Instruction instruction_of(const wire::Flag& flag) {
  const auto id = decoded<std::uint8_t>(flag.id, kFlagIds);
  if (flag.waits != 0) return WaitFlag{pipe_of(flag.from), pipe_of(flag.to), id};
  return SetFlag{pipe_of(flag.from), pipe_of(flag.to), id};
}

Instruction instruction_of(const wire::Barrier& barrier) {
  return barrier.pipe == wire::Pipe::kAll ? PipeBarrier{} : PipeBarrier{pipe_of(barrier.pipe)};
}

Instruction instruction_of(const wire::CrossCoreFlag& flag) {
  const auto id = decoded<std::uint8_t>(flag.id, kCrossCoreFlagIds);
  if (flag.waits != 0) return CrossCoreWait{id};
  return CrossCoreSet{pipe_of(flag.pipe), id,
                      flag.among_all != 0 ? CrossCoreScope::kAllOfKind : CrossCoreScope::kGroup};
}

}  // namespace cubesim::ascendc
