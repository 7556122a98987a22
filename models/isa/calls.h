// Each instruction as text spells it: the name of its call, and the bytes of an Mmad's operands.
#pragma once

#include <array>
#include <string_view>

#include "models/isa/instruction.h"

namespace cubesim {

inline constexpr std::array<std::string_view, 3> kPurposeWords{"control", "start_up", "messaging"};
inline constexpr std::array<std::string_view, 2> kScopeWords{"all", "group"};
inline constexpr std::array<std::int64_t, 3> kUnitFlagModes{0, 2, 3};  // The vendor's numbers, by UnitFlag.

inline bool is_fill(const Instruction& instruction) {
  const auto* load = std::get_if<LoadData>(&instruction);
  const auto* copy = std::get_if<CopyToL1>(&instruction);
  return (load != nullptr && load->source.size == 0_B) || (copy != nullptr && copy->source.size == 0_B);
}

inline std::string_view call_name(const Instruction& instruction) {
  constexpr std::array<std::string_view, std::variant_size_v<Instruction>> kCalls{"scalar",
                                                                                  "data_copy",
                                                                                  "data_copy",
                                                                                  "load_data",
                                                                                  "mmad",
                                                                                  "fixpipe",
                                                                                  "fixpipe",
                                                                                  "",
                                                                                  "set_flag",
                                                                                  "wait_flag",
                                                                                  "pipe_barrier",
                                                                                  "cross_core_set_flag",
                                                                                  "cross_core_wait_flag",
                                                                                  "post_message",
                                                                                  "receive_message",
                                                                                  "fixpipe"};
  if (is_fill(instruction)) return "fill";
  if (const auto* copy = std::get_if<CopyToL1>(&instruction); copy != nullptr && copy->pipe() == Pipe::kMte3)
    return "data_copy";
  const auto* op = std::get_if<VectorOp>(&instruction);
  return op != nullptr ? row_of(op->function).call : kCalls.at(instruction.index());
}

struct MmadSpans {
  LocalSpan a, b, c;
  LocalSpan bias;  // Empty without a bias.
};

constexpr MmadSpans spans_of(const Mmad& mmad) {
  const std::int64_t m = round_up(mmad.m, kFractalRows);
  const std::int64_t n = round_up(mmad.n, kFractalRows);
  const Bytes k = width_of(mmad.dtype) * round_up(mmad.k, c0_of(mmad.dtype));
  return {{Buffer::kL0A, mmad.a_offset, k * m},
          {Buffer::kL0B, mmad.b_offset, k * n},
          {Buffer::kL0C, mmad.c_offset, kAccumulatorBytes * m * n},
          {Buffer::kBiasTable, mmad.bias_offset.value_or(0_B), mmad.bias_offset ? kAccumulatorBytes * mmad.n : 0_B}};
}

inline constexpr std::int32_t kLargestMmadSide = 1 << 22;  // No buffer holds it, and its bytes cannot overflow.

}  // namespace cubesim
