#include "sim/memory/uncore.h"

#include <algorithm>
#include <bit>

namespace cubesim {
namespace {

// Each request of a run waits for the backlog. The last also waits for the run's own service, where that is slower
// than the pace at which the run arrives.
RunTimes after_service(RunTimes times, SharedServer::Service service, int requests) {
  const Cycles each = service.duration / requests;
  return {times.first + service.wait + each,
          std::max(times.last + each, times.first + service.duration) + service.wait};
}

RunTimes delayed_by(RunTimes times, Cycles delay) { return {times.first + delay, times.last + delay}; }

L2Outcome bypass_outcome(const RequestRun& run, Access access) {
  L2Outcome outcome;
  const int lines = std::popcount(run.lines);
  outcome.missed_sectors = std::int64_t{lines} * (run.last_sector - run.first_sector + 1);
  if (access != Access::kWrite) {
    outcome.fetched_lines = lines;
    outcome.fetched = kSectorBytes * outcome.missed_sectors;
  }
  if (access != Access::kRead) outcome.written_back = kSectorBytes * outcome.missed_sectors;
  return outcome;
}

void count_outcome(L2Counts& counts, const L2Outcome& outcome, Access access, bool bypass) {
  const bool read = access == Access::kRead;
  (read ? counts.read_hits : counts.write_hits) += outcome.hit_sectors;
  if (bypass) {
    (read ? counts.read_bypasses : counts.write_bypasses) += outcome.missed_sectors;
  } else {
    (read ? counts.read_misses : counts.write_misses) += outcome.missed_sectors;
  }
}

}  // namespace

Uncore::Uncore(const MemoryTiming& timing)
    : timing_(timing),
      cache_(timing),
      l2_reads_(timing.l2_read, timing.l2_queueing),
      l2_writes_(timing.l2_write, timing.l2_queueing),
      hbm_(timing.hbm, timing.hbm_queueing) {}

void Uncore::add_tensor(const Tensor& tensor) {
  cache_.add_tensor(tensor);
  bypasses_.push_back(static_cast<char>(tensor.bypasses_l2));
}

void Uncore::restart(Observer* observer) {
  cache_.drop_holds();
  for (SharedServer* server : {&l2_reads_, &l2_writes_, &hbm_}) server->restart();
  hbm_read_ = hbm_written_ = {};
  observer_ = observer;
}

Uncore::Reply Uncore::serve(Requester requester, const Transfer& transfer, const RequestRun& run, RunTimes sent,
                            L2Counts& counts) {
  const bool bypass = bypasses_[transfer.region.tensor] != 0;
  Stripe& stripe = cache_.touch(transfer.region.tensor, run.stripe);
  Reply reply;
  const LineHolds::Grant grant = stripe.holds.wait(requester.core, run.lines, sent);
  const RunTimes granted = grant.times;
  reply.delay.hbm = grant.own_fill - sent.last;
  reply.delay.address_conflict = granted.last - grant.own_fill;

  const L2Outcome outcome = bypass ? bypass_outcome(run, transfer.access) : cache_.access(stripe, run, transfer.access);
  count_outcome(counts, outcome, transfer.access, bypass);
  const RunTimes served = pass_hbm(outcome, run, sent, granted, bypass);
  // A bypassing access fills nothing that another could wait for.
  const bool filling = !bypass && (grant.joins_fill || outcome.fetched > 0_B);
  stripe.holds.add(requester.core, run.lines, bypass ? granted : served,
                   filling ? timing_.fill_turn : same_address_turn(timing_, requester.kind, bypass), filling);

  reply.arrival = pass_l2(transfer, run, sent, served);
  reply.delay.hbm += served.last - granted.last;
  reply.delay.l2 = reply.arrival.last - served.last;
  if (observer_ != nullptr) report_traffic(outcome, run, transfer.access, sent.first, reply.arrival.last);
  return reply;
}

RunTimes Uncore::pass_l2(const Transfer& transfer, const RequestRun& run, RunTimes sent, RunTimes served) {
  Bytes load{static_cast<std::int64_t>(static_cast<double>(run.moved.count) * run.bank_imbalance)};
  if (run.misaligned) load = std::max(load, timing_.misaligned_request * run.requests);
  // A misaligned write has to read the words that it changes in part.
  SharedServer& banks = transfer.access == Access::kRead || run.misaligned ? l2_reads_ : l2_writes_;
  return delayed_by(after_service(served, banks.serve(sent.first, load), run.requests), timing_.hit_latency);
}

// Making room waits for the write-backs, so a stream of writes cannot outrun HBM.
RunTimes Uncore::pass_hbm(const L2Outcome& outcome, const RequestRun& run, RunTimes sent, RunTimes granted,
                          bool bypass) {
  if (outcome.fetched + outcome.written_back == 0_B) return granted;
  hbm_read_ += outcome.fetched;
  hbm_written_ += outcome.written_back;
  const Bytes load = std::max(outcome.fetched, timing_.hbm_burst * outcome.fetched_lines) + outcome.written_back;
  const RunTimes served = after_service(granted, hbm_.serve(sent.first, load), run.requests);
  if (outcome.fetched == 0_B) return served;
  return delayed_by(served, bypass ? timing_.bypass_latency : timing_.fill_latency);
}

void Uncore::report_traffic(const L2Outcome& outcome, const RequestRun& run, Access access, Cycles start,
                            Cycles end) const {
  TrafficEvent event{.start = start, .end = end, .hbm_read = outcome.fetched, .hbm_written = outcome.written_back};
  if (access == Access::kRead) {
    event.read_hit = run.wanted * outcome.hit_sectors / (outcome.hit_sectors + outcome.missed_sectors);
    event.read_missed = run.wanted - event.read_hit;
  } else {
    event.written = run.wanted;
  }
  observer_->on_traffic(event);
}

}  // namespace cubesim
