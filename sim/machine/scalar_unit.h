// A core as an actor. Its scalar unit walks the program and hands each instruction to a pipe.
#pragma once

#include <functional>
#include <string>

#include "models/isa/sink.h"
#include "sim/machine/pipe_unit.h"

namespace cubesim {

class ScalarUnit final : public InstructionSink {
 public:
  // `fold_path` is called when the path graph is due, at points where no moment is held outside visit_moments().
  ScalarUnit(Fabric& fabric, int index, CoreId id, const std::function<void()>& fold_path);

  void run(const Program& program);

  void emit(const ScalarWork& work) override;
  void emit(const CopyIn& copy) override;
  void emit(const CopyOut& copy) override;
  void emit(const LoadData& load) override;
  void emit(const Mmad& mmad) override;
  void emit(const Fixpipe& fixpipe) override;
  void emit(const FixpipeToUb& fixpipe) override;
  void emit(const CopyToL1& copy) override;
  void emit(const VectorOp& op) override;
  void emit(SetFlag flag) override;
  void emit(WaitFlag flag) override;
  void emit(PipeBarrier barrier) override;
  void emit(CrossCoreSet flag) override;
  void emit(CrossCoreWait flag) override;
  void emit(const PostMessage& message) override;
  void emit(const ReceiveMessage& message) override;
  int next_sender(int turn) override;
  void emit_rows(const CopyIn& rows, Bytes target_step) override;

  [[nodiscard]] const Moment& now() const { return now_; }
  [[nodiscard]] const CoreCounters& counters() const { return core_.counters; }
  [[nodiscard]] std::int64_t instructions() const { return instructions_; }
  void visit_moments(const MomentVisitor& visit);

 private:
  enum class Blocker : std::uint8_t { kOwnPipes, kOtherCore };

  PipeUnit& unit(Pipe pipe) { return pipes_[static_cast<std::size_t>(pipe) - 1]; }
  template <typename Op>
  void issue(Pipe pipe, Opcode code, const Op& instruction, Cycles work = {});
  template <typename Op>
  void issue_work(Pipe pipe, Opcode code, const Op& instruction, Cycles work);
  template <typename Op>
  void issue_transfer(Pipe pipe, Opcode code, const Transfer& transfer, const Op& instruction, Cycles lead_in = {});
  template <typename Op>
  void report(const Op& instruction, Cycles start);
  template <typename Condition>
  void block_until(Blocker blocker, const char* what, Condition is_known);

  [[nodiscard]] Transfer transfer_of(const CopyIn& copy) const;
  [[nodiscard]] Cycles fetch_time(const LocalSpan& scale) const;
  void issue_rows(const CopyIn& copy);
  void spend(Cycles cycles, Cause cause);
  void spend_issue_cycle();
  void wait_for_slot(PipeUnit& pipe);
  void wait_for_pipes();
  Cycles receive(const Signal& signal, SignalEvent::Kind kind, Cycles latency);  // Returns when the wait began.
  void access_gm(GmRegion region, Access access);
  void advance_pipes();
  void yield_to_others(Blocker blocker, const char* what);
  void check_ssbuffer() const;
  void check_region(const GmRegion& region) const;
  void check_id(int id, int ids) const;
  [[noreturn]] void fault(std::string_view problem) const;

  Fabric& fabric_;
  const std::function<void()>& fold_path_;
  CoreState core_;
  std::array<PipeUnit, kPipes.size() - 1> pipes_;
  Port& port_;  // The scalar unit's own loads and stores.
  Moment now_;
  std::int64_t instructions_ = 0;
  bool tile_released_ = false;
  bool message_in_flight_ = false;
};

}  // namespace cubesim
