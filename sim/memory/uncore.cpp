#include "sim/memory/uncore.h"

#include <algorithm>

namespace cubesim {
namespace {

// More lines than this are taken to fall on the banks as their whole stripe does.
constexpr int kFewRequests = 8;

RunTimes delayed_by(RunTimes times, Cycles delay) { return {times.first + delay, times.last + delay}; }

L2Outcome bypass_outcome(const RequestRun& run, Access access) {
  L2Outcome outcome{.missed_lines = run.lines, .missed_sectors = run.sector_count};
  if (access != Access::kWrite) {
    outcome.fetches = run.requests;
    outcome.fetched = kSectorBytes * run.sector_count;
  }
  if (access != Access::kRead) outcome.written_back = kSectorBytes * run.sector_count;
  return outcome;
}

void count_outcome(L2Counts& counts, std::int64_t sectors, std::int64_t missed, Access access, bool bypass) {
  const bool read = access == Access::kRead;
  (read ? counts.read_hits : counts.write_hits) += sectors - missed;
  if (bypass) {
    (read ? counts.read_bypasses : counts.write_bypasses) += missed;
  } else {
    (read ? counts.read_misses : counts.write_misses) += missed;
  }
}

}  // namespace

Uncore::Uncore(const MemoryTiming& timing)
    : timing_(timing),
      cache_(timing),
      reads_(timing.l2_read),
      writes_(timing.l2_write),
      hbm_(timing.hbm, timing.hbm_queueing) {}

void Uncore::restart(Observer* observer) {
  cache_.drop_holds();
  reads_.restart();
  writes_.restart();
  hbm_.restart();
  hbm_read_ = hbm_written_ = {};
  observer_ = observer;
}

Uncore::Reply Uncore::serve(int core, const Transfer& transfer, Stripe& stripe, const RequestRun& run, RunTimes sent,
                            L2Counts& counts) {
  const TensorId tensor = transfer.region.tensor;
  const bool bypass = cache_.is_bypassed_by(tensor);
  const L2Outcome outcome = bypass ? bypass_outcome(run, transfer.access) : cache_.access(stripe, run, transfer.access);
  count_outcome(counts, run.sector_count, outcome.missed_sectors, transfer.access, bypass);
  LineHolds::Claim claim{.core = core, .lines = run.lines, .sent = sent};
  if (outcome.fetched + outcome.written_back > 0_B) {
    claim.to_hbm = outcome.missed_lines;
    claim.hbm_delay = pass_hbm(outcome, sent, bypass);
  }
  const auto [served, alone] = stripe.holds.take(claim, timing_.same_address);

  L2Banks& banks = transfer.access == Access::kRead ? reads_ : writes_;
  const L2Banks::Service service =
      banks.serve(sent.first, kSectorBytes * run.sector_count,
                  run.requests > kFewRequests ? stripe.banks : cache_.banks_of(tensor, run.stripe, run.lines));
  const RunTimes read{served.first + service.wait, std::max(served.last + service.wait, served.first + service.done)};

  const Cycles bank_wait = read.last - served.last;
  const Reply reply{delayed_by(read, timing_.hit_latency + transfer.detour),
                    {.address_conflict = served.last - alone,
                     .hbm = alone - sent.last,
                     .hbm_load = hbm_.load(),
                     .banks = bank_wait,
                     .uneven_banks = std::max(Cycles{}, bank_wait - service.even_wait)}};
  if (observer_ != nullptr) report_traffic(outcome, run, transfer.access, sent.first, reply.arrival.last);
  return reply;
}

// Making room waits for the write-backs, so a stream of writes cannot outrun HBM.
RunTimes Uncore::pass_hbm(const L2Outcome& outcome, RunTimes sent, bool bypass) {
  hbm_read_ += outcome.fetched;
  hbm_written_ += outcome.written_back;
  const Bytes load = std::max(outcome.fetched, timing_.hbm_burst * outcome.fetches) + outcome.written_back;
  const SharedServer::Service service = hbm_.serve(sent.first, load);
  // Each request waits for the backlog. The last also waits for the run's own service, where that is slower than the
  // pace at which the run arrives.
  const Cycles each = service.duration / count_lines(outcome.missed_lines);
  const RunTimes queued{service.wait + each,
                        service.wait + std::max(each, service.duration - (sent.last - sent.first))};
  if (outcome.fetched == 0_B) return queued;
  return delayed_by(queued, bypass ? timing_.bypass_latency : timing_.fill_latency);
}

void Uncore::report_traffic(const L2Outcome& outcome, const RequestRun& run, Access access, Cycles start,
                            Cycles end) const {
  TrafficEvent event{.start = start, .end = end, .hbm_read = outcome.fetched, .hbm_written = outcome.written_back};
  if (access == Access::kRead) {
    event.read_missed = run.wanted * outcome.missed_sectors / run.sector_count;
    event.read_hit = run.wanted - event.read_missed;
  } else {
    event.written = run.wanted;
  }
  observer_->on_traffic(event);
}

}  // namespace cubesim
