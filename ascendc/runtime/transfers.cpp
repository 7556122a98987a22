// Copies, loads, Mmad and Fixpipe.
#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "cubesim/cube.h"
#include "runtime.h"

namespace cubesim::recorder {
namespace {

constexpr Long kAccumulatorRow = 64;  // Sixteen columns of L0C.

bool moves_nothing(const Site& at, bool is_empty) {
  if (!is_empty) return false;
  warn(at, "this call moves no bytes; a count is rounded down to 32 B, and a field of 16 bits wraps round");
  control(at);
  return true;
}

// One instruction's rows may overlap, and then cubesim takes them one by one.
void transfer(const Site& at, const Global& gm, const Rows& rows, wire::Transfer message) {
  note_work(core.is_aic);
  message.gm = address_of(at, gm);
  const bool is_regular =
      rows.count == 1 || (rows.gm_stride >= rows.bytes && message.local.size >= rows.count * rows.bytes);
  message.rows = is_regular ? rows.count : 1;
  message.row_bytes = rows.bytes;
  message.stride = message.rows == 1 ? rows.bytes : rows.gm_stride;
  message.local.size = static_cast<wire::Int>(std::clamp<Long>(rows.bytes, message.local.size, 1 << 30));
  message.is_atomic = message.to_gm != 0 && core.is_atomic;
  for (Long sent = 0; sent < rows.count; sent += message.rows, message.gm.offset += rows.gm_stride) send(at, message);
}

wire::Span span_of(const Local& local, const Rows& rows) {
  return local.span((rows.count - 1) * rows.local_stride + rows.bytes);
}

bool can_stage(const Site& at, const Local& local, const Rows& rows) {
  if (local.position == AscendC::TPosition::TSCM) refuse(at, "TSCM");
  if (!has(at, local.memory()) || moves_nothing(at, rows.count <= 0 || rows.bytes <= 0)) return false;
  if (local.address % kBlockBytes != 0)
    warn(at, "the LocalTensor does not start on a multiple of 32 B, as the chip needs");
  if (local.slot >= 0 && rows.count * rows.bytes > local.length) warn(at, "this copy runs past the end of its buffer");
  return true;
}

wire::Span source_of(const Local& l0c, const Drain& how, Long matrix) {
  const Long strips = ceil_div(how.shape.nSize, kFractalRows);
  return l0c.moved(matrix * how.source_matrix_stride)
      .span(kAccumulatorRow * ((strips - 1) * how.shape.srcStride + how.shape.mSize));
}

// Only a call's last instruction empties L0C.
int unit_flag_of(const Drain& how, Long matrix) {
  return matrix + 1 < how.matrices ? std::min<int>(how.shape.unitFlag, 2) : how.shape.unitFlag;
}

Rows rows_of(const Elements& target, const Drain& how) {
  const AscendC::FixpipeShape& shape = how.shape;
  if (how.layout == AscendC::CO2Layout::ROW_MAJOR)
    return {shape.mSize, target.bytes(shape.nSize), target.bytes(shape.dstStride)};
  if (how.layout == AscendC::CO2Layout::COLUMN_MAJOR)
    return {shape.nSize, target.bytes(shape.mSize), target.bytes(shape.dstStride)};
  const Long strip = shape.isChannelSplit ? kFractalRows / 2 : std::max(kFractalRows, kBlockBytes * 8 / target.bits);
  return {ceil_div(shape.nSize, strip), target.bytes(strip * shape.mSize),
          chip().architecture == 2201 ? kBlockBytes * shape.dstStride : target.bytes(shape.dstStride)};
}

bool can_drain(const Site& at, const Drain& how) {
  return has(at, Memory::kL0C) && !moves_nothing(at, how.shape.mSize == 0 || how.shape.nSize == 0 || how.matrices == 0);
}

}  // namespace

Memory memory_of(AscendC::TPosition position) {
  constexpr std::array kMemories{Memory::kNone, Memory::kL1, Memory::kL0A,          Memory::kL1,
                                 Memory::kL0B,  Memory::kL1, Memory::kBiasTable,    Memory::kL0C,
                                 Memory::kUb,   Memory::kUb, Memory::kUb,           Memory::kUb,
                                 Memory::kL1,   Memory::kL1, Memory::kFixpipeTable, Memory::kFixpipeTable};
  const auto index = static_cast<std::size_t>(position);
  return index < kMemories.size() ? kMemories[index] : Memory::kNone;
}

Local Local::moved(Long distance) const {
  Local rest = *this;
  rest.address += distance;
  rest.length = std::max<Long>(0, length - distance);
  return rest;
}

wire::Span Local::span(Long size) const {
  const auto narrow = [](Long value) {
    return static_cast<wire::Int>(std::clamp<Long>(value, 0, std::numeric_limits<wire::Int>::max() / 2));
  };
  return {memory(), narrow(address), narrow(size)};
}

Global Global::moved(Long distance) const {
  Global rest = *this;
  if (pointer != nullptr) rest.pointer += distance;
  return rest;
}

bool has(const Site& at, Memory memory) {
  if (!core.is_running) fault(at, "the host calls a function that only a kernel can");
  if (memory == Memory::kNone) fault(at, "the LocalTensor has no memory: it was never allocated");
  return core.is_aic == (memory != Memory::kUb);
}

void control(const Site& at) {
  if (core.is_running) send(at, wire::Control{});
}

void copy_in(const Site& at, const Local& target, const Global& source, const Rows& rows) {
  if (!can_stage(at, target, rows)) return;
  const Long polls = core.polls;
  transfer(at, source, rows, {.local = span_of(target, rows)});
  if (!core.is_aic) load_values(at, target, source, rows, polls);
}

void copy_in_to_nz(const Site& at, const Local& target, Long span, const Global& source, const Rows& rows) {
  if (can_stage(at, target, rows)) transfer(at, source, rows, {.local = target.span(span), .nd_to_nz = 1});
}

void copy_out(const Site& at, const Global& target, const Local& source, const Rows& rows) {
  if (!can_stage(at, source, rows)) return;
  transfer(at, target, rows, {.local = span_of(source, rows), .to_gm = 1});
  store_values(target, source, rows);
}

// A block is 64 B on its way to the bias table, and 128 B to Fixpipe's, which reads it when it needs it.
void copy_on_chip(const Site& at, const Local& target, const Local& source, Long rows, Long blocks, Long source_gap,
                  Long target_gap) {
  const Memory to = target.memory();
  const Long bytes = blocks * kBlockBytes * (to == Memory::kBiasTable ? 2 : to == Memory::kFixpipeTable ? 4 : 1);
  if (!has(at, source.memory()) || moves_nothing(at, rows == 0 || blocks == 0)) return;
  const wire::Span from = source.span(rows * bytes + (rows - 1) * source_gap * kBlockBytes);
  if (from.memory == Memory::kUb && to == Memory::kUb) {
    const wire::Span span = target.span(rows * bytes + (rows - 1) * target_gap * kBlockBytes);
    compute(at, "copy", target.type, rows * ceil_div(bytes, kRepeatBytes), span, from);
    if (rows == 1) copy_values(span, from);
  } else if (from.memory == Memory::kL1 && to == Memory::kFixpipeTable) {
    core.scales = from;
    control(at);
  } else if (from.memory == Memory::kL1 && to == Memory::kBiasTable) {
    move(at, target.span(rows * bytes), source.span(from.size * source.bits / target.bits));
  } else if (from.memory == Memory::kUb && to == Memory::kL1 && chip().architecture != 2201) {
    note_work(false);
    send(at, wire::Move{target.span(rows * bytes), from});
  } else {
    refuse(at, "DataCopy between these two memories");
  }
}

void move(const Site& at, wire::Span target, wire::Span source) {
  if (!has(at, target.memory) || moves_nothing(at, target.size == 0)) return;
  note_work(true);
  send(at, wire::Move{target, source});
}

void multiply(const Site& at, const wire::Mmad& mmad) {
  if (!has(at, Memory::kL0C) || moves_nothing(at, mmad.m == 0 || mmad.n == 0 || mmad.k == 0)) return;
  note_work(true);
  send(at, mmad);
}

void drain(const Site& at, const Global& target, const Local& source, const Drain& how) {
  if (!can_drain(at, how)) return;
  const Rows rows = rows_of(target, how);
  for (Long matrix = 0; matrix < how.matrices; ++matrix) {
    const Global to = target.moved(target.bytes(matrix * how.target_matrix_stride));
    transfer(at, to, rows,
             {.local = source_of(source, how, matrix),
              .scale = std::exchange(core.scales, {}),
              .to_gm = 1,
              .unit_flag = unit_flag_of(how, matrix)});
    mark_computed(to, rows.count * rows.gm_stride);
  }
}

void drain(const Site& at, const Local& target, const Local& source, const Drain& how) {
  if (!can_drain(at, how)) return;
  note_work(true);
  const Long size = target.bytes(Long{how.shape.mSize} * how.shape.nSize) / how.sharers;
  for (Long matrix = 0; matrix < how.matrices; ++matrix) {
    send(at, wire::Move{target.moved(target.bytes(matrix * how.target_matrix_stride)).span(size),
                        source_of(source, how, matrix), std::exchange(core.scales, {}), unit_flag_of(how, matrix)});
  }
}

}  // namespace cubesim::recorder
