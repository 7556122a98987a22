// An AIV's vector instructions, with a barrier before each that depends on one that may still be running.
#pragma once

#include <algorithm>
#include <vector>

#include "models/isa/sink.h"

namespace cubesim {

inline constexpr Bytes kUbBlock = 32_B;       // Rows in UB start on one.
inline constexpr Bytes kRepeatBytes = 256_B;  // What the vector unit takes at a time.

constexpr Bytes in_ub_blocks(Bytes size) { return {round_up(size.count, kUbBlock.count)}; }
constexpr LocalSpan part_of(const LocalSpan& span, Bytes offset, Bytes size) {
  return {span.buffer, span.offset + offset, size};
}

class VectorPipe {
 public:
  VectorPipe(InstructionSink& sink, bool has_registers) : sink_(sink), has_registers_(has_registers) {}

  void run(const VectorOp& op) {
    if (!has_registers_) order(op);
    sink_.emit(op);
  }

 private:
  static constexpr std::size_t kMostRunning = 8;

  static bool meet(const LocalSpan& a, const LocalSpan& b) {
    return std::max(a.offset, b.offset) < std::min(a.offset + a.size, b.offset + b.size);
  }
  static bool overwrites(const VectorOp& one, const VectorOp& other) {
    return meet(one.target, other.target) || meet(one.target, other.source) || meet(one.target, other.second_source);
  }

  void order(const VectorOp& op) {
    const auto conflicts = [&](const VectorOp& earlier) { return overwrites(op, earlier) || overwrites(earlier, op); };
    if (running_.size() == kMostRunning || std::ranges::any_of(running_, conflicts)) {
      sink_.emit(PipeBarrier{Pipe::kVector});
      running_.clear();
    }
    running_.push_back(op);
  }

  InstructionSink& sink_;
  bool has_registers_;
  std::vector<VectorOp> running_;  // Since the last barrier.
};

}  // namespace cubesim
