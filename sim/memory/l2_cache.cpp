#include "sim/memory/l2_cache.h"

#include <algorithm>
#include <bit>

namespace cubesim {
namespace {

// Most masks are empty or full, and the baseline x86-64 has no instruction to count bits.
int count_lines(LineMask lines) {
  if (lines == 0) return 0;
  return lines == ~LineMask{0} ? kStripeLines : std::popcount(lines);
}

}  // namespace

L2Cache::L2Cache(const MemoryTiming& timing)
    : capacity_lines_(timing.l2_size.count / kLineBytes.count), fills_whole_lines_(timing.fills_whole_lines) {}

void L2Cache::add_tensor(const Tensor& tensor) {
  const StripeLayout stripes(tensor);
  tensors_.push_back({stripes, std::vector<Stripe*>(static_cast<std::size_t>(stripes.stripes()))});
  if (tensor.starts_in_l2 && !tensor.bypasses_l2) preload(static_cast<TensorId>(tensors_.size() - 1));
}

void L2Cache::preload(TensorId tensor) {
  for (std::int64_t stripe = 0; stripe < layout(tensor).stripes(); ++stripe) {
    const RequestRun whole{.lines = layout(tensor).lines_of(stripe), .last_sector = kLineSectors - 1};
    access(touch(tensor, stripe), whole, Access::kRead);
  }
}

Stripe& L2Cache::touch(TensorId tensor, std::int64_t stripe) {
  Stripe*& entry = tensors_[tensor].stripes[stripe];
  if (entry != nullptr) {
    by_age_.erase(by_age_.iterator_to(*entry));
  } else if (spare_.empty()) {
    entry = &pool_.emplace_back();
  } else {
    entry = &spare_.front();
    spare_.pop_front();
  }
  entry->entry = &entry;
  by_age_.push_back(*entry);
  return *entry;
}

L2Outcome L2Cache::access(Stripe& stripe, const RequestRun& run, Access access) {
  L2Outcome outcome;
  LineMask missed = 0;
  for (int sector = run.first_sector; sector <= run.last_sector; ++sector) {
    const LineMask absent = run.lines & ~stripe.present[sector];
    outcome.missed_sectors += count_lines(absent);
    missed |= absent;
    if (access != Access::kRead) stripe.dirty[sector] |= run.lines;
  }
  outcome.hit_sectors = count_lines(run.lines) * (run.last_sector - run.first_sector + 1) - outcome.missed_sectors;
  if (missed == 0) return outcome;

  used_lines_ += count_lines(missed & ~stripe.allocated());
  const bool fetches = access != Access::kWrite;  // A plain write allocates without reading first.
  const bool whole_lines = fetches && fills_whole_lines_;
  for (int sector = 0; sector < kLineSectors; ++sector) {
    if (!whole_lines && (sector < run.first_sector || sector > run.last_sector)) continue;
    if (fetches) outcome.fetched += kSectorBytes * count_lines(missed & ~stripe.present[sector]);
    stripe.present[sector] |= missed;
  }
  if (fetches) outcome.fetched_lines = count_lines(missed);
  outcome.written_back = evict_to_fit();
  return outcome;
}

Bytes L2Cache::evict_to_fit() {
  Bytes written_back;
  while (used_lines_ > capacity_lines_) {
    Stripe& victim = by_age_.front();
    by_age_.pop_front();
    used_lines_ -= count_lines(victim.allocated());
    for (const LineMask dirty : victim.dirty) written_back += kSectorBytes * count_lines(dirty);
    victim.present = victim.dirty = {};
    victim.holds.clear();
    *victim.entry = nullptr;
    spare_.push_back(victim);
  }
  return written_back;
}

void L2Cache::drop_holds() {
  for (Stripe& stripe : by_age_) stripe.holds.clear();
}

}  // namespace cubesim
