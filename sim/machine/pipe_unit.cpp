#include "sim/machine/pipe_unit.h"

#include <fmt/format.h>

#include <algorithm>

namespace cubesim {
namespace {

PipeTiming pipe_timing(const MachineTiming& timing, Pipe pipe) {
  if (pipe == Pipe::kM) return timing.cube;
  return pipe == Pipe::kVector ? timing.vector : timing.mte1;
}

// `felt` is the part of the stalls that the pipe's own timing left showing.
void add_waits(PerWait<Cycles>& waits, const MemoryStalls& stalls, const MemoryStalls& felt) {
  waits[Wait::kAddressConflict] += felt.address_conflict;
  const double share = ratio(felt.hbm + felt.l2, stalls.hbm + stalls.l2);
  waits[Wait::kHbmBandwidth] += stalls.hbm_bandwidth * share;
  waits[Wait::kL2Bandwidth] += stalls.l2_bandwidth * share;
  waits[Wait::kLatency] += stalls.latency * share;
  waits[Wait::kMisalignedRows] += stalls.misaligned * share;
  waits[Wait::kUnevenBanks] += stalls.uneven_banks * share;
}

bool moves_data(const PipeOp& op) {
  return op.code.kind == Opcode::Kind::kTransfer || op.code.kind == Opcode::Kind::kMessage;
}

}  // namespace

PipeUnit::PipeUnit(Pipe pipe, Fabric& fabric, CoreState& core)
    : pipe_(pipe),
      cause_(kPipeCauses[pipe]),
      timing_(pipe_timing(fabric.timing, pipe)),
      depth_(static_cast<std::size_t>(fabric.timing.queue_depth)),
      fabric_(fabric),
      core_(core) {
  if (pipe == Pipe::kMte2 || pipe == Pipe::kFix || pipe == Pipe::kMte3)
    port_ = &fabric.memory.open_port({core.index, core.counters.core.kind});
}

void PipeUnit::attach_transfer(const Transfer& transfer) { transfers_.push(transfer); }

void PipeUnit::attach_source(const Instruction& instruction, int line, Cycles issued) {
  sources_.push({instruction, line, issued});
}

[[gnu::flatten]] bool PipeUnit::advance_queue() {
  bool moved = false;
  while (!ops_.empty()) {
    const bool behind_transfer = handed_over_ > 0;
    // The copy that a set lets go must begin before the next loads are timed, as they compete for L1.
    const Opcode code = ops_.front().code;
    const bool frees_l1 = pipe_ == Pipe::kMte1 && code.kind == Opcode::Kind::kSet && code.flag.to() == Pipe::kMte2;
    if (!(behind_transfer ? retire_front() || hand_over_next() : run_front())) break;
    moved = true;
    if (frees_l1) break;
  }
  return moved;
}

// With nothing in flight, the front instruction's times are known at once, or not at all.
bool PipeUnit::run_front() {
  PipeOp& op = ops_.front();
  if (op.issued.time > free_.time) free_ = op.issued;
  const Cycles reached = free_.time;
  switch (op.code.kind) {
    case Opcode::Kind::kWork:
      return run_work(op, free_);
    case Opcode::Kind::kWait:
      if (!pass_wait(op.code.flag, free_)) return false;
      break;
    case Opcode::Kind::kBarrier:
      free_ = all_done();
      break;
    case Opcode::Kind::kSet:
    case Opcode::Kind::kCrossCoreSet:
      fire(op);
      leave(all_done().time, all_done().time);
      return true;
    default:
      gate_ = free_;
      return submit(op);
  }
  leave(reached, free_.time);
  return true;
}

bool PipeUnit::run_work(const PipeOp& op, const Moment& start) {
  if (op.code.unit_flag != UnitFlag::kOff) return run_flagged_work(op, start);
  perform(start, pipe_ == Pipe::kMte1 ? op.work + core_.l1.lost_by_read(start.time, op.work) : op.work);
  return true;
}

// Under the unit flag, an Mmad and a Fixpipe follow each other through L0C piece by piece.
bool PipeUnit::run_flagged_work(const PipeOp& op, const Moment& start) {
  if (pipe_ == Pipe::kFix) {
    if (core_.filled_tiles.empty()) return false;
    const FilledTile tile = core_.filled_tiles.front();
    core_.counters.busy[pipe_] += std::max(Cycles{}, tile.first_piece.time - all_done().time);
    const Moment& begin = later(start, tile.first_piece);
    perform(begin, std::max(op.work, tile.last_piece - begin.time));
    if (op.code.unit_flag != UnitFlag::kRelease) return true;
    core_.filled_tiles.pop();
    core_.drained_tiles.push(free_);
    return true;
  }
  if (op.code.follows_release && core_.drained_tiles.empty()) return false;
  Moment begin = start;
  if (op.code.follows_release) {
    // It may start early enough to finish just behind the Fixpipe. The path gives that overlap to the cube.
    const Moment& drained = core_.drained_tiles.pop();
    if (drained.time - op.work > start.time) begin = fabric_.path.rewind(drained, drained.time - op.work);
  }
  const bool releases = op.code.unit_flag == UnitFlag::kRelease;
  perform(begin, op.work);
  if (releases) core_.filled_tiles.push({done_.at(begin.time + timing_.drain), done_.time});
  return true;
}

void PipeUnit::perform(const Moment& start, Cycles work) {
  const Cycles busy_from = std::max(start.time, done_.time);
  free_ = fabric_.path.extend(start, work + timing_.issue, cause_);
  done_ = later(done_, free_.at(free_.time + timing_.drain));
  core_.counters.busy[pipe_] += done_.time - busy_from;
  leave(busy_from, done_.time);
}

bool PipeUnit::pass_wait(FlagKey flag, Moment& gate) {
  Fifo<Moment>& sets = core_.flags[flag.index()];
  if (sets.empty()) return false;
  const Moment& set = sets.pop();
  if (const Cycles seen = set.time + fabric_.timing.flag_latency; seen > gate.time) {
    gate = fabric_.path.extend_to(set, seen, Cause::kFlags);
  }
  if (fabric_.observer != nullptr) [[unlikely]] {
    fabric_.observer->on_signal(
        {SignalEvent::Kind::kFlag, core_.index, flag.from(), set.time, core_.index, pipe_, gate.time});
  }
  return true;
}

// A set does not hold up the pipe. It takes place once all earlier work is complete.
void PipeUnit::fire(const PipeOp& op) {
  if (op.code.kind == Opcode::Kind::kSet) {
    core_.flags[op.code.flag.index()].push(all_done());
  } else if (op.code.scope == CrossCoreScope::kOneCore) {
    fabric_.interconnect.set_flag_of(receivers_.pop(), {all_done(), core_.index, pipe_}, op.code.cross_core_id);
  } else {
    fabric_.interconnect.set_flag({all_done(), core_.index, pipe_}, op.code.cross_core_id, op.code.scope);
  }
}

// Behind a transfer in flight, the pipe goes on to the next one, past any waits whose flags are known.
bool PipeUnit::hand_over_next() {
  if (handed_over_ == ops_.size()) return false;
  PipeOp& op = ops_[handed_over_];
  if (op.code.kind == Opcode::Kind::kWork || op.code.kind == Opcode::Kind::kBarrier) return false;
  gate_ = later(gate_, op.issued);
  if (moves_data(op)) return submit(op);
  if (op.code.kind == Opcode::Kind::kWait && !pass_wait(op.code.flag, gate_)) return false;
  op.reached = op.issued.time;
  op.issued = gate_;
  ++handed_over_;
  return true;
}

bool PipeUnit::submit(PipeOp& op) {
  const bool is_flagged = op.code.unit_flag != UnitFlag::kOff;
  if (is_flagged && core_.filled_tiles.empty()) return false;
  Cycles earliest_end;
  op.reached = gate_.time;  // The profiler counts a Fixpipe as busy while it waits for the unit flag.
  if (op.work > Cycles{}) gate_ = fabric_.path.extend(gate_, op.work, cause_);
  if (is_flagged) {
    gate_ = later(gate_, core_.filled_tiles.front().first_piece);
    earliest_end = core_.filled_tiles.front().last_piece;
    if (op.code.unit_flag == UnitFlag::kRelease) core_.filled_tiles.pop();
  }
  op.issued = gate_;
  Transfer transfer = transfers_.pop();
  transfer.ready = gate_.time;
  transfer.detour = fabric_.timing.memory.skew * core_.skew.next();
  in_flight_.push({transfer.region.tensor, earliest_end});
  if (writes_l1()) core_.l1.begin_write(transfer.region.size() / transfer.path->rate);
  transfer.region.tensor = fabric_.placed[transfer.region.tensor];
  port_->submit(transfer);
  ++handed_over_;
  return true;
}

bool PipeUnit::retire_front() {
  const PipeOp& op = ops_.front();
  if (moves_data(op)) {
    if (port_->finished.empty()) return false;
    retire_transfer(op, port_->finished.pop());
  } else {
    const Cycles reached = std::max(free_.time, op.reached);
    free_ = later(free_, op.issued);
    const bool waits = op.code.kind == Opcode::Kind::kWait;
    if (!waits) fire(op);
    leave(waits ? reached : all_done().time, waits ? free_.time : all_done().time);
  }
  --handed_over_;
  return true;
}

void PipeUnit::retire_transfer(const PipeOp& op, const FinishedTransfer& transfer) {
  const TransferInFlight flight = in_flight_.pop();
  const Cycles busy_from = std::max(op.reached, done_.time);
  const bool is_message = op.code.kind == Opcode::Kind::kMessage;
  const Cause own = is_message ? Cause::kMessages : cause_;
  PathGraph& path = fabric_.path;

  Moment end = later(op.issued, done_);
  const Cycles end_time = std::max({end.time, transfer.end, flight.earliest_end + fabric_.timing.memory.hit_latency});
  const auto add_stall = [&](Cycles stall, Cause cause) {
    stall = std::min(stall, end_time - end.time);
    if (stall > Cycles{}) end = path.extend(end, stall, is_message ? own : suffered_by(pipe_, cause));
    return stall;
  };
  const MemoryStalls stalls{.hbm = add_stall(transfer.stalls.hbm, Cause::kHbm),
                            .l2 = add_stall(transfer.stalls.l2, Cause::kL2),
                            .address_conflict = add_stall(transfer.stalls.address_conflict, Cause::kAddressConflict)};
  done_ = path.extend_to(end, end_time, own);
  free_ = path.rewind(done_, std::max({transfer.issued, op.issued.time, flight.earliest_end}));

  if (writes_l1()) core_.l1.end_write(end_time);
  core_.counters.busy[pipe_] += end_time - busy_from;
  add_waits(fabric_.waits[flight.tensor][pipe_], transfer.stalls, stalls);
  core_.counters.conflict_stall += stalls.address_conflict;
  core_.counters.conflict_stall_by_tensor[flight.tensor] += stalls.address_conflict;
  if (op.code.unit_flag == UnitFlag::kRelease) core_.drained_tiles.push(free_);
  if (is_message) {
    core_.messages_out.push(done_);
    fabric_.interconnect.post_message({done_, core_.index, pipe_, op.code.quit});
  }
  leave(busy_from, end_time, stalls);
}

void PipeUnit::leave(Cycles start, Cycles end, const MemoryStalls& stalls) {
  ops_.pop();
  departures_.push(free_);
  if (fabric_.observer != nullptr) [[unlikely]] {
    report(start, end, stalls);
  }
}

[[gnu::noinline, gnu::cold]] void PipeUnit::report(Cycles start, Cycles end, const MemoryStalls& stalls) {
  const Source& source = sources_.pop();
  start = std::max(start, reported_until_);
  reported_until_ = std::max(start, end);
  fabric_.observer->on_pipe(
      {core_.index, pipe_, source.instruction, source.line, start, reported_until_, stalls, source.issued});
}

std::string PipeUnit::describe_blockage() const {
  const PipeOp& op = ops_.front();
  if (op.code.kind != Opcode::Kind::kWait) return fmt::format("{} waits for the unit flag", name_of(pipe_));
  return fmt::format("{0} waits for flag {1}_{0}({2})", name_of(pipe_), name_of(op.code.flag.from()),
                     op.code.flag.id());
}

void PipeUnit::visit_moments(const MomentVisitor& visit) {
  ops_.for_each([&](PipeOp& op) { visit(op.issued); });
  departures_.for_each(visit);
  for (Moment* moment : {&gate_, &free_, &done_}) visit(*moment);
}

}  // namespace cubesim
