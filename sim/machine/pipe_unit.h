// One pipe of a core: a bounded queue that it works through in order.
#pragma once

#include <string>

#include "sim/machine/core_state.h"

namespace cubesim {

// An instruction as a pipe needs it, in one word.
struct Opcode {
  enum class Kind : std::uint8_t { kWork, kSet, kWait, kBarrier, kCrossCoreSet, kTransfer, kMessage };

  Kind kind = Kind::kWork;
  UnitFlag unit_flag = UnitFlag::kOff;
  bool follows_release = false;  // The first Mmad of a tile, which trails the Fixpipe of the one before.
  bool quit = false;
  std::uint8_t cross_core_id = 0;
  CrossCoreScope scope = CrossCoreScope::kGroup;
  FlagKey flag;
};

struct PipeOp {
  Opcode code;
  Cycles work;     // Of a transfer: what comes before its first request.
  Moment issued;   // Once it has been handed over: when all that it waited for was there.
  Cycles reached;  // Once it has been handed over: when it began to wait.
};

// A pipe touches nothing shared but GM, so it works out its own times as soon as what they depend on is known, with
// no turn on the engine's clock. Transfers go to its port, and retire once the port knows when they end.
class PipeUnit {
 public:
  PipeUnit(Pipe pipe, Fabric& fabric, CoreState& core);

  // The scalar unit's side. It may push while the queue has room, or after take_slot().
  [[nodiscard]] bool is_full() const { return ops_.size() + departures_.size() == depth_; }
  [[nodiscard]] bool has_slot() const { return !departures_.empty(); }
  const Moment& take_slot() { return departures_.pop(); }
  void push(Opcode code, Cycles work, const Moment& issued) {
    PipeOp& op = ops_.append();
    op.code = code;
    op.work = work;
    op.issued = issued;
  }
  void attach_transfer(const Transfer& transfer);            // For the next transfer or message pushed.
  void attach_receiver(int core) { receivers_.push(core); }  // For the next flag to one core.
  void attach_source(const Instruction& instruction, int line, Cycles issued);  // For the next push, if observed.

  // Works through the queue as far as is known. Returns whether it got anywhere.
  bool advance() { return !ops_.empty() && advance_queue(); }
  [[nodiscard]] bool is_empty() const { return ops_.empty(); }
  [[nodiscard]] const Moment& all_done() const { return later(done_, free_); }
  [[nodiscard]] const Moment& last_departure() const { return free_; }
  [[nodiscard]] const Port* port() const { return port_; }

  [[nodiscard]] std::string describe_blockage() const;
  void visit_moments(const MomentVisitor& visit);

 private:
  struct Source {
    Instruction instruction;
    int line = 0;
    Cycles issued;
  };
  struct TransferInFlight {
    TensorId tensor = 0;
    Cycles earliest_end;
  };

  [[nodiscard]] bool writes_l1() const { return pipe_ == Pipe::kMte2 && core_.counters.core.kind == CoreKind::kAic; }
  bool advance_queue();
  bool run_front();
  bool run_work(const PipeOp& op, const Moment& start);
  bool run_flagged_work(const PipeOp& op, const Moment& start);
  void perform(const Moment& start, Cycles work);
  bool hand_over_next();
  bool pass_wait(FlagKey flag, Moment& gate);
  bool submit(PipeOp& op);
  bool retire_front();
  void retire_transfer(const PipeOp& op, const FinishedTransfer& transfer);
  void fire(const PipeOp& op);
  void leave(Cycles start, Cycles end, const MemoryStalls& stalls = {});
  void report(Cycles start, Cycles end, const MemoryStalls& stalls);

  Pipe pipe_;
  Cause cause_;
  PipeTiming timing_;
  std::size_t depth_;
  Fabric& fabric_;
  CoreState& core_;
  Port* port_ = nullptr;

  Fifo<PipeOp> ops_;
  Fifo<Moment> departures_;  // When each finished instruction gave up a slot that the scalar unit has yet to reuse.
  Fifo<Source> sources_;
  Fifo<Transfer> transfers_;
  Fifo<int> receivers_;
  Fifo<TransferInFlight> in_flight_;
  std::size_t handed_over_ = 0;  // How many of ops_ are a transfer in flight, or have been passed behind one.
  Moment gate_;                  // When the last of those let the next one through.
  Moment free_;                  // When the next instruction may start.
  Moment done_;                  // When all work so far is complete.
  Cycles reported_until_;
};

}  // namespace cubesim
