#include "sim/machine/scalar_unit.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/base/errors.h"

namespace cubesim {
namespace {

constexpr Cycles kIssueCycle{1};
constexpr Bytes kDataCacheLine = 64_B;

GmRegion cache_line_of(const GmRegion& slot, int line) {
  const Bytes size = std::min(kDataCacheLine, slot.row_bytes);
  return {
      .tensor = slot.tensor, .offset = slot.offset + std::min(size * line, slot.row_bytes - size), .row_bytes = size};
}

Access write_access(bool atomic_add) { return atomic_add ? Access::kAtomicAdd : Access::kWrite; }

void add_l2_counts(L2Counts& total, const L2Counts& more) {
  for (const auto count : {&L2Counts::read_hits, &L2Counts::read_misses, &L2Counts::read_bypasses,
                           &L2Counts::write_hits, &L2Counts::write_misses, &L2Counts::write_bypasses}) {
    total.*count += more.*count;
  }
}

}  // namespace

ScalarUnit::ScalarUnit(Fabric& fabric, int index, CoreId id, const std::function<void()>& fold_path)
    : fabric_(fabric),
      fold_path_(fold_path),
      core_{.index = index, .counters = {.core = id}, .l1 = L1Banks(fabric.timing.l1_conflict_share), .skew = Skew(id)},
      pipes_{{{Pipe::kMte2, fabric, core_},
              {Pipe::kMte1, fabric, core_},
              {Pipe::kM, fabric, core_},
              {Pipe::kFix, fabric, core_},
              {Pipe::kVector, fabric, core_},
              {Pipe::kMte3, fabric, core_}}},
      port_(fabric.memory.open_port({index, id.kind})) {
  core_.counters.start = fabric.timing.task_overhead + fabric.timing.core_start_gap * id.group;
  core_.counters.conflict_stall_by_tensor.resize(fabric.workload.tensors.size());
  now_.time = core_.counters.start + fabric.timing.core_start;
}

void ScalarUnit::run(const Program& program) {
  program(*this);
  wait_for_pipes();
  core_.counters.end = now_.time;
  for (const PipeUnit& pipe : pipes_) {
    if (pipe.port() != nullptr) add_l2_counts(core_.counters.l2, pipe.port()->l2_counts);
  }
}

template <typename Condition>
void ScalarUnit::block_until(Blocker blocker, const char* what, Condition is_known) {
  for (advance_pipes(); !is_known(); advance_pipes()) yield_to_others(blocker, what);
}

void ScalarUnit::advance_pipes() {
  if (fabric_.path.is_due_to_fold()) fold_path_();
  for (bool moved = true; moved;) {
    moved = false;
    for (PipeUnit& pipe : pipes_) moved |= pipe.advance();
  }
}

// All that this core can know without the others is known, so it waits for the end of a transfer or for a signal.
void ScalarUnit::yield_to_others(Blocker blocker, const char* what) {
  const auto is_copying = [](const PipeUnit& pipe) { return pipe.port() != nullptr && pipe.port()->is_busy(); };
  const bool has_hope = blocker == Blocker::kOtherCore || port_.is_busy() || std::ranges::any_of(pipes_, is_copying);
  if (has_hope && fabric_.engine.wait(core_.index)) return;
  std::string problem = fmt::format("deadlock: the scalar unit waits for {}", what);
  for (const PipeUnit& pipe : pipes_) problem += pipe.is_empty() ? "" : "; " + pipe.describe_blockage();
  fault(problem);
}

[[gnu::always_inline]] inline void ScalarUnit::spend(Cycles cycles, Cause cause) {
  now_ = fabric_.path.extend(now_, cycles, cause);
  core_.counters.busy[Pipe::kScalar] += cycles;
}

[[gnu::always_inline]] inline void ScalarUnit::spend_issue_cycle() {
  ++instructions_;
  spend(kIssueCycle, Cause::kScalar);
}

void ScalarUnit::wait_for_slot(PipeUnit& pipe) {
  block_until(Blocker::kOwnPipes, "room in a queue", [&] { return pipe.has_slot(); });
}

void ScalarUnit::wait_for_pipes() {
  block_until(Blocker::kOwnPipes, "all pipes", [&] { return std::ranges::all_of(pipes_, &PipeUnit::is_empty); });
  for (const PipeUnit& pipe : pipes_) now_ = later(now_, pipe.all_done());
}

template <typename Op>
[[gnu::always_inline]] inline void ScalarUnit::issue(Pipe pipe, Opcode code, const Op& instruction, Cycles work) {
  PipeUnit& target = unit(pipe);
  if (target.is_full()) {
    if (!target.has_slot()) wait_for_slot(target);
    if (const Moment& slot = target.take_slot(); slot.time > now_.time) now_ = slot;
  }
  spend_issue_cycle();
  target.push(code, work, now_);
  if (fabric_.observer != nullptr) [[unlikely]] {
    target.attach_source(instruction, line(), now_.time);
  }
}

template <typename Op>
void ScalarUnit::issue_work(Pipe pipe, Opcode code, const Op& instruction, Cycles work) {
  ++core_.counters.instructions[pipe];
  issue(pipe, code, instruction, work);
}

template <typename Op>
void ScalarUnit::issue_transfer(Pipe pipe, Opcode code, const Transfer& transfer, const Op& instruction,
                                Cycles lead_in) {
  check_region(transfer.region);
  (transfer.access == Access::kRead ? core_.counters.gm_read : core_.counters.gm_written) += transfer.region.size();
  unit(pipe).attach_transfer(transfer);
  issue_work(pipe, code, instruction, lead_in);
}

template <typename Op>
void ScalarUnit::report(const Op& instruction, Cycles start) {
  if (fabric_.observer == nullptr) return;
  fabric_.observer->on_pipe({core_.index, Pipe::kScalar, instruction, line(), start, now_.time, {}, start});
}

void ScalarUnit::emit(const ScalarWork& work) {
  ++instructions_;
  const Cycles start = now_.time;
  spend(work.cycles, work.purpose == ScalarPurpose::kMessaging ? Cause::kMessages : Cause::kScalar);
  // Start-up code is cold, and all cores fetch it from the same addresses at the same time.
  if (work.purpose == ScalarPurpose::kStartUp) {
    const auto other_cores = static_cast<double>(fabric_.workload.programs.size() - 1);
    spend(work.cycles * (fabric_.timing.code_fetch_share * other_cores), Cause::kLaunch);
  }
  report(work, start);
}

Transfer ScalarUnit::transfer_of(const CopyIn& copy) const {
  const MachineTiming& timing = fabric_.timing;
  const PathTiming& to_l1 = copy.nd_to_nz ? timing.nd_to_nz : timing.gm_to_l1;
  return {copy.source, Access::kRead, copy.nd_to_nz, copy.target.buffer == Buffer::kUb ? &timing.gm_to_ub : &to_l1};
}

void ScalarUnit::emit(const CopyIn& copy) {
  issue_transfer(Pipe::kMte2, {.kind = Opcode::Kind::kTransfer}, transfer_of(copy), copy);
}

// Two transfers stand for all the rows: those that the scalar unit has to see leave, and those that the queue can hold.
void ScalarUnit::emit_rows(const CopyIn& rows, Bytes target_step) {
  const std::int32_t queued = fabric_.timing.queue_depth;
  const std::int32_t leading = rows.source.rows - queued;
  if (leading <= 0) return InstructionSink::emit_rows(rows, target_step);
  issue_rows(rows_of(rows, 0, leading, target_step));
  PipeUnit& mte2 = unit(Pipe::kMte2);
  block_until(Blocker::kOwnPipes, "room in a queue", [&] { return mte2.is_empty(); });
  now_ = later(now_, mte2.last_departure());
  issue_rows(rows_of(rows, leading, queued, target_step));
}

void ScalarUnit::issue_rows(const CopyIn& copy) {
  Transfer transfer = transfer_of(copy);
  transfer.row_by_row = true;
  issue_transfer(Pipe::kMte2, {.kind = Opcode::Kind::kTransfer}, transfer, copy);
  const std::int32_t further = copy.source.rows - 1;
  instructions_ += further;
  core_.counters.instructions[Pipe::kMte2] += further;
  core_.counters.busy[Pipe::kScalar] += kIssueCycle * further;  // They are issued while it waits for room.
}

void ScalarUnit::emit(const CopyOut& copy) {
  const PathTiming& path = copy.source.buffer == Buffer::kL1 ? fabric_.timing.l1_to_gm : fabric_.timing.store;
  issue_transfer(Pipe::kMte3, {.kind = Opcode::Kind::kTransfer},
                 {copy.target, write_access(copy.atomic_add), false, &path}, copy);
}

void ScalarUnit::emit(const LoadData& load) {
  core_.counters.l1_read += load.target.size;
  issue_work(Pipe::kMte1, {}, load, load.target.size / fabric_.chip.move_rate[Buffer::kL1][load.target.buffer]);
}

void ScalarUnit::emit(const Mmad& mmad) {
  if (fabric_.chip.cube_k_per_cycle[mmad.dtype] == 0) fault(fmt::format("its cube lacks {}", name_of(mmad.dtype)));
  const Cycles work = mmad_cycles(fabric_.chip, mmad.dtype, mmad.m, mmad.n, mmad.k);
  core_.counters.cube_work += work;
  const bool flagged = mmad.unit_flag != UnitFlag::kOff;
  issue_work(Pipe::kM, {.unit_flag = mmad.unit_flag, .follows_release = flagged && tile_released_}, mmad, work);
  if (flagged) tile_released_ = mmad.unit_flag == UnitFlag::kRelease;
}

Cycles ScalarUnit::fetch_time(const LocalSpan& scale) const {
  return scale.size / fabric_.chip.move_rate[Buffer::kL1][Buffer::kBiasTable];
}

void ScalarUnit::emit(const Fixpipe& fixpipe) {
  core_.counters.fixpipe_written += fixpipe.target.size();
  issue_transfer(Pipe::kFix, {.kind = Opcode::Kind::kTransfer, .unit_flag = fixpipe.unit_flag},
                 {fixpipe.target, write_access(fixpipe.atomic_add), true, &fabric_.timing.l0c_to_gm}, fixpipe,
                 fetch_time(fixpipe.scale));
}

void ScalarUnit::emit(const FixpipeToUb& fixpipe) {
  if (!fabric_.chip.can_move(Buffer::kL0C, Buffer::kUb)) fault("it has no path from L0C to UB");
  issue_work(Pipe::kFix, {.unit_flag = fixpipe.unit_flag}, fixpipe,
             fetch_time(fixpipe.scale) + fixpipe.target.size / fabric_.chip.move_rate[Buffer::kL0C][Buffer::kUb]);
}

void ScalarUnit::emit(const CopyToL1& copy) {
  if (copy.pipe() == Pipe::kMte2)
    return issue_work(Pipe::kMte2, {}, copy, copy.target.size / fabric_.chip.gm_to_l1_peak);
  const Buffer from = copy.source.buffer;
  if (!fabric_.chip.can_move(from, Buffer::kL1)) fault(fmt::format("it has no path from {} to L1", name_of(from)));
  issue_work(copy.pipe(), {.unit_flag = copy.unit_flag}, copy,
             copy.target.size / fabric_.chip.move_rate[from][Buffer::kL1]);
}

void ScalarUnit::emit(const VectorOp& op) { issue_work(Pipe::kVector, {}, op, vector_cycles(fabric_.chip, op)); }

void ScalarUnit::emit(SetFlag flag) {
  check_id(flag.id, kFlagIds);
  const FlagKey key(flag.from, flag.to, flag.id);
  if (flag.from != Pipe::kScalar) return issue(flag.from, {.kind = Opcode::Kind::kSet, .flag = key}, flag);
  spend_issue_cycle();
  core_.flags[key.index()].push(now_);
  report(flag, now_.time);
}

void ScalarUnit::emit(WaitFlag flag) {
  check_id(flag.id, kFlagIds);
  const FlagKey key(flag.from, flag.to, flag.id);
  if (flag.to != Pipe::kScalar) return issue(flag.to, {.kind = Opcode::Kind::kWait, .flag = key}, flag);
  spend_issue_cycle();
  Fifo<Moment>& sets = core_.flags[key.index()];
  block_until(Blocker::kOwnPipes, "a flag", [&] { return !sets.empty(); });
  const Signal set{sets.pop(), core_.index, flag.from};
  report(flag, receive(set, SignalEvent::Kind::kFlag, fabric_.timing.flag_latency));
}

void ScalarUnit::emit(PipeBarrier barrier) {
  if (barrier.pipe && *barrier.pipe != Pipe::kScalar) {
    return issue(*barrier.pipe, {.kind = Opcode::Kind::kBarrier}, barrier);
  }
  spend_issue_cycle();
  const Cycles start = now_.time;
  if (!barrier.pipe) wait_for_pipes();
  report(barrier, start);
}

void ScalarUnit::emit(CrossCoreSet flag) {
  check_id(flag.id, kCrossCoreFlagIds);
  const bool is_for_one = flag.scope == CrossCoreScope::kOneCore;
  if (is_for_one) check_id(flag.to, static_cast<int>(fabric_.workload.programs.size()));
  if (flag.pipe != Pipe::kScalar) {
    if (is_for_one) unit(flag.pipe).attach_receiver(flag.to);
    return issue(flag.pipe, {.kind = Opcode::Kind::kCrossCoreSet, .cross_core_id = flag.id, .scope = flag.scope}, flag);
  }
  spend_issue_cycle();
  is_for_one ? fabric_.interconnect.set_flag_of(flag.to, {now_, core_.index}, flag.id)
             : fabric_.interconnect.set_flag({now_, core_.index}, flag.id, flag.scope);
  report(flag, now_.time);
}

void ScalarUnit::emit(CrossCoreWait flag) {
  check_id(flag.id, kCrossCoreFlagIds);
  spend_issue_cycle();
  Fifo<Signal>& counter = flag.from ? fabric_.interconnect.flag_from(*flag.from, core_.index, flag.id)
                                    : fabric_.interconnect.flag(core_.index, flag.id);
  block_until(Blocker::kOtherCore, "a cross-core flag", [&] { return !counter.empty(); });
  report(flag, receive(counter.pop(), SignalEvent::Kind::kCrossCoreFlag, fabric_.timing.cross_core_latency));
}

void ScalarUnit::emit(const PostMessage& message) {
  check_region(message.slot);
  if (!message.quit) ++core_.counters.messages_posted;
  if (message.in_ssbuffer) {
    check_ssbuffer();
    const Cycles start = now_.time;
    spend_issue_cycle();
    const Moment arrival = fabric_.path.extend(now_, fabric_.timing.flag_latency, Cause::kMessages);
    fabric_.interconnect.post_message({arrival, core_.index, Pipe::kScalar, message.quit});
    return report(message, start);
  }
  access_gm(cache_line_of(message.slot, 0), Access::kRead);
  if (std::exchange(message_in_flight_, true)) {
    block_until(Blocker::kOwnPipes, "its last message", [&] { return !core_.messages_out.empty(); });
    now_ = later(now_, core_.messages_out.pop());
  }
  issue_transfer(Pipe::kMte3, {.kind = Opcode::Kind::kMessage, .quit = message.quit},
                 {message.slot, Access::kWrite, false, &fabric_.timing.store}, message);
}

// Empty polls change nothing, so they are not replayed one by one. They keep the scalar unit busy all the same.
void ScalarUnit::emit(const ReceiveMessage& message) {
  check_region(message.slot);
  check_id(message.lane, 2);
  spend_issue_cycle();
  Fifo<Signal>& ring = fabric_.interconnect.messages(core_.index, message.lane);
  block_until(Blocker::kOtherCore, "a message", [&] { return !ring.empty(); });
  const bool quit = ring.front().quit;
  const Cycles start = receive(ring.pop(), quit ? SignalEvent::Kind::kQuitMessage : SignalEvent::Kind::kMessage, {});
  core_.counters.busy[Pipe::kScalar] += now_.time - start;
  if (!quit) core_.counters.message_wait += now_.time - start;

  if (message.in_ssbuffer) {
    check_ssbuffer();
    return report(message, start);
  }
  access_gm(cache_line_of(message.slot, 0), Access::kRead);
  if (!quit) {
    access_gm(cache_line_of(message.slot, 1), Access::kRead);
    access_gm(cache_line_of(message.slot, 0), Access::kWrite);
  }
  report(message, start);
}

int ScalarUnit::next_sender(int turn) {
  Interconnect& interconnect = fabric_.interconnect;
  const auto arrival = [&](int lane) {
    const Fifo<Signal>& ring = interconnect.messages(core_.index, lane);
    return ring.empty() ? kNever : std::max(ring.front().sent.time, now_.time);
  };
  if (arrival(turn) == kNever) {
    interconnect.set_alarm(core_.index, now_.time);
    block_until(Blocker::kOtherCore, "a message", [&] { return !interconnect.has_alarm(core_.index); });
    block_until(Blocker::kOtherCore, "a message", [&] { return std::min(arrival(0), arrival(1)) < kNever; });
  }
  return arrival(turn) <= arrival(1 - turn) ? turn : 1 - turn;
}

void ScalarUnit::check_ssbuffer() const {
  if (!fabric_.chip.has_message_buffer) fault("it has no SSBuffer");
}

Cycles ScalarUnit::receive(const Signal& signal, SignalEvent::Kind kind, Cycles latency) {
  const Cycles start = now_.time;
  now_ = later(now_, fabric_.path.extend(signal.sent, latency, Cause::kFlags));
  if (fabric_.observer != nullptr) {
    fabric_.observer->on_signal(
        {kind, signal.core, signal.pipe, signal.sent.time, core_.index, Pipe::kScalar, now_.time});
  }
  return start;
}

void ScalarUnit::access_gm(GmRegion region, Access access) {
  region.tensor = fabric_.placed[region.tensor];
  port_.submit({region, access, false, &fabric_.timing.gm_to_l1, now_.time});
  block_until(Blocker::kOwnPipes, "GM", [&] { return !port_.finished.empty(); });
  spend(port_.finished.pop().end - now_.time, Cause::kMessages);
}

void ScalarUnit::check_region(const GmRegion& region) const {
  if (static_cast<std::size_t>(region.tensor) >= fabric_.workload.tensors.size())
    fault("it names a tensor that does not exist");
  const Tensor& tensor = fabric_.workload.tensors[region.tensor];
  const Bytes room = tensor.size() - region.offset - region.row_bytes;
  const bool well_formed = region.rows > 0 && region.row_bytes > 0_B && region.offset >= 0_B && room >= 0_B;
  const double reach = static_cast<double>(region.stride.count) * (region.rows - 1);  // A double cannot overflow.
  if (!well_formed || reach < 0 || reach > static_cast<double>(room.count)) {
    fault("a transfer is empty or reaches outside tensor " + tensor.name);
  }
}

[[gnu::always_inline]] inline void ScalarUnit::check_id(int id, int ids) const {
  if (id >= ids) [[unlikely]] {
    fault("a flag or lane has an id past the last");
  }
}

void ScalarUnit::fault(std::string_view problem) const {
  const CoreId& id = core_.counters.core;
  const SourceText unknown;
  const SourceText& source = fabric_.workload.source ? *fabric_.workload.source : unknown;
  const std::string place = line() > 0 ? ", " + source.name_of(line()) : "";
  throw KernelFault(fmt::format("{} {}{}: {}.", name_of(id.kind), id.index, place, problem));
}

void ScalarUnit::visit_moments(const MomentVisitor& visit) {
  visit(now_);
  core_.visit_moments(visit);
  for (PipeUnit& pipe : pipes_) pipe.visit_moments(visit);
}

}  // namespace cubesim
