// Where a program sends its instructions. A program is a plain function, so it is never held in memory:
// the machine's sink blocks it while a pipe's queue is full, as the chip blocks the scalar unit.
#pragma once

#include <functional>
#include <utility>
#include <variant>

#include "models/isa/instruction.h"

namespace cubesim {

// The copy of some rows of another.
inline CopyIn rows_of(CopyIn copy, std::int32_t first, std::int32_t count, Bytes target_step) {
  copy.source.offset += copy.source.stride * first;
  copy.source.rows = count;
  copy.target.offset += target_step * first;
  copy.target.size -= target_step * first;
  return copy;
}

class InstructionSink {
 public:
  virtual ~InstructionSink() = default;

  virtual void emit(const ScalarWork& work) = 0;
  virtual void emit(const CopyIn& copy) = 0;
  virtual void emit(const CopyOut& copy) = 0;
  virtual void emit(const LoadData& load) = 0;
  virtual void emit(const Mmad& mmad) = 0;
  virtual void emit(const Fixpipe& fixpipe) = 0;
  virtual void emit(const FixpipeToUb& fixpipe) = 0;
  virtual void emit(const CopyToL1& copy) = 0;
  virtual void emit(const VectorOp& op) = 0;
  virtual void emit(SetFlag flag) = 0;
  virtual void emit(WaitFlag flag) = 0;
  virtual void emit(PipeBarrier barrier) = 0;
  virtual void emit(CrossCoreSet flag) = 0;
  virtual void emit(CrossCoreWait flag) = 0;
  virtual void emit(const PostMessage& message) = 0;
  virtual void emit(const ReceiveMessage& message) = 0;

  // One copy for each row, whose targets are `target_step` apart. A sink may take them all at once.
  virtual void emit_rows(const CopyIn& rows, Bytes target_step) {
    for (std::int32_t row = 0; row < rows.source.rows; ++row) emit(rows_of(rows, row, 1, target_step));
  }

  // The lane whose message an AIC finds first, if it polls both rings and begins with lane `turn`.
  virtual int next_sender(int turn) { return turn; }

  void emit_any(const Instruction& instruction) {
    std::visit([this](const auto& op) { emit(op); }, instruction);
  }

  // The line of the user's kernel that the next instructions come from; 0 for a built-in schedule.
  void set_line(int line) { line_ = line; }
  [[nodiscard]] int line() const { return line_; }

 private:
  int line_ = 0;
};

// A sink for those who treat every instruction alike.
class CallbackSink final : public InstructionSink {
 public:
  using Callback = std::function<void(const Instruction&, int line)>;
  explicit CallbackSink(Callback callback, std::function<int(int turn)> next_sender = std::identity())
      : callback_(std::move(callback)), next_sender_(std::move(next_sender)) {}

  void emit(const ScalarWork& work) override { callback_(work, line()); }
  void emit(const CopyIn& copy) override { callback_(copy, line()); }
  void emit(const CopyOut& copy) override { callback_(copy, line()); }
  void emit(const LoadData& load) override { callback_(load, line()); }
  void emit(const Mmad& mmad) override { callback_(mmad, line()); }
  void emit(const Fixpipe& fixpipe) override { callback_(fixpipe, line()); }
  void emit(const FixpipeToUb& fixpipe) override { callback_(fixpipe, line()); }
  void emit(const CopyToL1& copy) override { callback_(copy, line()); }
  void emit(const VectorOp& op) override { callback_(op, line()); }
  void emit(SetFlag flag) override { callback_(flag, line()); }
  void emit(WaitFlag flag) override { callback_(flag, line()); }
  void emit(PipeBarrier barrier) override { callback_(barrier, line()); }
  void emit(CrossCoreSet flag) override { callback_(flag, line()); }
  void emit(CrossCoreWait flag) override { callback_(flag, line()); }
  void emit(const PostMessage& message) override { callback_(message, line()); }
  void emit(const ReceiveMessage& message) override { callback_(message, line()); }

  int next_sender(int turn) override { return next_sender_(turn); }

 private:
  Callback callback_;
  std::function<int(int)> next_sender_;
};

}  // namespace cubesim
