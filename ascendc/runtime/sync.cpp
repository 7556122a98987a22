// Flags and barriers.
#include "cubesim/sync.h"

#include "runtime.h"

namespace cubesim::recorder {
namespace {

constexpr int kIds = 16;
constexpr int kSpareEvent = 7;  // The vendor keeps it from users.

void meet_at(const Site& at, Venue venue, Long number, int id, bool waits, Pipe pipe) {
  constexpr Long kVenues = 8;
  send(at, wire::Meeting{(number * kIds + id % kIds) * kVenues + static_cast<Long>(venue), id % kIds, waits, pipe});
}

// In the 950's mode 4, an AIC names its second AIV by adding 16 to the id.
void meet_one_aiv(const Site& at, int id, bool waits, Pipe pipe) {
  const Long aiv = 2 * core.block + (core.is_aic ? id / kIds : core.lane);
  meet_at(at, core.is_aic == waits ? Venue::kFromOneAiv : Venue::kToOneAiv, aiv, id, waits, pipe);
}

}  // namespace

bool has(const Site& at, Pipe pipe) {
  const bool on_aic = has(at, Memory::kL1);
  if (pipe == Pipe::kVector) return !on_aic;
  return on_aic || (pipe != Pipe::kMte1 && pipe != Pipe::kM && pipe != Pipe::kFix);
}

void flag(const Site& at, Pipe from, Pipe to, int id, bool waits) {
  if (!has(at, from) || !has(at, to)) return;
  if (id < 0 || id > kSpareEvent) fault(at, "the event id is %d, but ids run from 0 to %d", id, kSpareEvent);
  if (from != to) return send(at, wire::Flag{from, to, id, waits});
  if (waits) barrier(at.implicit(), to);
}

void sync(const Site& at, Pipe from, Pipe to) {
  for (const bool waits : {false, true}) flag(at, from, to, kSpareEvent, waits);
}

void barrier(const Site& at, Pipe pipe) {
  if (has(at, pipe)) send(at, wire::Barrier{pipe});
}

void mutex(const Site& at, Pipe pipe, int id, bool locks) {
  if (has(at, pipe)) send(at, wire::Mutex{pipe, id, locks});
}

void cross_core_set(const Site& at, int mode, Pipe pipe, int id) {
  if (!has(at, pipe)) return;
  if (mode == 4) return meet_one_aiv(at, id, false, pipe);
  id &= kIds - 1;  // As the chip does.
  if (mode != 1) return send(at, wire::CrossCoreFlag{pipe, id, mode == 0, 0});
  core.flags_of_the_pair |= 1U << id;
  meet_at(at, Venue::kPair, core.index() / 2, id, false, pipe);
}

// On A2 a wait does not say in which mode its flag was set.
void cross_core_wait(const Site& at, int mode, int id) {
  if (!has(at, Pipe::kScalar)) return;
  if (mode == 4) return meet_one_aiv(at, id, true, Pipe::kScalar);
  id &= kIds - 1;
  if ((core.flags_of_the_pair >> id & 1) == 0) return send(at, wire::CrossCoreFlag{Pipe::kScalar, id, 0, 1});
  core.flags_of_the_pair &= ~(1U << id);
  meet_at(at, Venue::kPair, core.index() / 2, id, true, Pipe::kScalar);
}

void meet(const Site& at, Venue venue, Long number, int id, bool waits) {
  if (!has(at, Memory::kUb)) return;
  barrier(at.implicit(), Pipe::kAll);
  meet_at(at.implicit(), venue, number, id, waits, Pipe::kMte3);
}

void sync_all(const Site& user, bool aivs_only) {
  constexpr int kAmongAics = 11, kToAic = 12, kToAivs = 13, kAmongAivs = 14;
  const Site at = user.implicit();
  const bool is_mixed = !aivs_only && core.kind != wire::Kind::kVector && core.kind != wire::Kind::kCube;
  barrier(at, Pipe::kAll);
  if (!core.is_aic) {
    cross_core_set(at, is_mixed ? 2 : 0, Pipe::kMte3, is_mixed ? kToAic : kAmongAivs);
    cross_core_wait(at, 0, is_mixed ? kToAivs : kAmongAivs);
  } else if (!aivs_only) {
    if (is_mixed) cross_core_wait(at, 0, kToAic);
    cross_core_set(at, 0, Pipe::kFix, kAmongAics);
    cross_core_wait(at, 0, kAmongAics);
    if (is_mixed) cross_core_set(at, 2, Pipe::kMte3, kToAivs);
  }
}

}  // namespace cubesim::recorder
