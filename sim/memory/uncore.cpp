#include "sim/memory/uncore.h"

#include <algorithm>

namespace cubesim {
namespace {

// More lines than this are taken to fall on the banks as their whole stripe does.
constexpr int kFewLines = 8;

RunTimes delayed_by(RunTimes times, Cycles delay) { return {times.first + delay, times.last + delay}; }

L2Outcome bypass_outcome(const RequestRun& run, Access access) {
  L2Outcome outcome{.missed_lines = run.lines, .missed_sectors = run.sector_count};
  if (access != Access::kWrite) {
    outcome.fetches = count_lines(run.lines);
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

LineHolds::Grant take_both(LineHolds& first, LineHolds& second, LineMask in_second, const LineHolds::Claim& claim,
                           Cycles turn) {
  const LineTimes sent(claim.lines, claim.sent);
  LineHolds::Grant both{claim.sent, claim.sent.last};
  const auto take = [&](LineHolds& holds, LineMask lines) {
    const LineHolds::Claim part{claim.core,           lines,           sent.of(lines),
                                claim.to_hbm & lines, claim.hbm_delay, claim.bypasses};
    const LineHolds::Grant grant = holds.take(part, turn);
    // Replies come in order, so a wait of the second line holds up all but the first.
    if (lowest_line(lines) < lowest_line(claim.lines) + kFewLines)
      both.served.first = std::max(both.served.first, claim.sent.first + (grant.served.first - part.sent.first));
    both.served.last = std::max(both.served.last, grant.served.last);
    both.alone = std::max(both.alone, grant.alone);
  };
  take(first, claim.lines & ~in_second);
  take(second, in_second);
  return both;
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

LineMask Uncore::alike_lines(TensorId tensor, const RequestRun& run, LineMask lines, Cycles now) const {
  const Stripe& first = cache_.look_up(tensor, run.stripe);
  if (run.in_second == 0) {
    lines = alike_prefix(lines, first.lacks(run.sectors));
    return alike_prefix(lines, first.holds.held(lines, now));
  }
  const Stripe& second = cache_.look_up(tensor, run.second_stripe);
  lines =
      alike_prefix(lines, (first.lacks(run.sectors) & ~run.in_second) | (second.lacks(run.sectors) & run.in_second));
  return alike_prefix(lines,
                      first.holds.held(lines & ~run.in_second, now) | second.holds.held(lines & run.in_second, now));
}

Uncore::Reply Uncore::serve(int core, const Transfer& transfer, const RequestRun& run, Bytes wanted, RunTimes sent,
                            L2Counts& counts) {
  const TensorId tensor = transfer.region.tensor;
  const bool bypass = cache_.is_bypassed_by(tensor);
  L2Outcome outcome = bypass ? bypass_outcome(run, transfer.access) : L2Outcome{};
  const auto open = [&](std::int64_t number, LineMask lines) {
    Stripe& stripe = cache_.stripe(tensor, number);
    if (!bypass) cache_.access(stripe, run, lines, transfer.access, outcome);
    return &stripe;
  };
  Stripe* first = open(run.stripe, run.lines & ~run.in_second);
  Stripe* second = run.in_second != 0 ? open(run.second_stripe, run.in_second) : nullptr;
  count_outcome(counts, run.sector_count, outcome.missed_sectors, transfer.access, bypass);
  LineHolds::Claim claim{.core = core, .lines = run.lines, .sent = sent, .bypasses = bypass};
  if (outcome.fetched + outcome.written_back > 0_B) {
    claim.to_hbm = outcome.missed_lines;
    claim.hbm_delay = pass_hbm(outcome, sent, bypass);
  }
  const auto [served, alone] = second == nullptr
                                   ? first->holds.take(claim, timing_.same_address)
                                   : take_both(first->holds, second->holds, run.in_second, claim, timing_.same_address);

  L2Banks& banks = transfer.access == Access::kRead ? reads_ : writes_;
  const L2Banks::Service service =
      banks.serve(sent.first, kSectorBytes * run.sector_count,
                  count_lines(run.lines) > kFewLines ? first->banks : cache_.banks_of(tensor, run));
  if (bypass) cache_.close_bypassed_stripes(sent.first);
  const RunTimes read{served.first + service.wait, std::max(served.last + service.wait, served.first + service.done)};

  const Cycles bank_wait = read.last - served.last;
  const Reply reply{delayed_by(read, timing_.hit_latency + transfer.detour),
                    {.address_conflict = served.last - alone,
                     .hbm = alone - sent.last,
                     .hbm_load = hbm_.load(),
                     .banks = bank_wait,
                     .uneven_banks = std::max(Cycles{}, bank_wait - service.even_wait)}};
  if (observer_ != nullptr) report_traffic(outcome, run, wanted, transfer.access, sent.first, reply.arrival.last);
  return reply;
}

// Making room waits for the write-backs, so a stream of writes cannot outrun HBM.
RunTimes Uncore::pass_hbm(const L2Outcome& outcome, RunTimes sent, bool bypass) {
  hbm_read_ += outcome.fetched;
  hbm_written_ += outcome.written_back;
  const Bytes load =
      std::max(outcome.fetched, timing_.hbm_burst * outcome.fetches) + timing_.as_read(outcome.written_back);
  const SharedServer::Service service = hbm_.serve(sent.first, load);
  // Each request waits for the backlog. The last also waits for the run's own service, where that is slower than the
  // pace at which the run arrives.
  const Cycles each = service.duration / count_lines(outcome.missed_lines);
  const RunTimes queued{service.wait + each,
                        service.wait + std::max(each, service.duration - (sent.last - sent.first))};
  if (outcome.fetched == 0_B) return queued;
  return delayed_by(queued, bypass ? timing_.bypass_latency : timing_.fill_latency);
}

void Uncore::report_traffic(const L2Outcome& outcome, const RequestRun& run, Bytes wanted, Access access, Cycles start,
                            Cycles end) const {
  TrafficEvent event{.start = start, .end = end, .hbm_read = outcome.fetched, .hbm_written = outcome.written_back};
  if (access == Access::kRead) {
    event.read_missed = wanted * outcome.missed_sectors / run.sector_count;
    event.read_hit = wanted - event.read_missed;
  } else {
    event.written = wanted;
  }
  observer_->on_traffic(event);
}

}  // namespace cubesim
