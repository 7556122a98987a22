#include "sim/memory/l2_cache.h"

namespace cubesim {

L2Cache::L2Cache(const MemoryTiming& timing)
    : free_lines_(timing.l2_size.count / kLineBytes.count),
      fills_whole_lines_(timing.fills_whole_lines),
      bank_of_(timing.bank_hash_bits) {}

void L2Cache::add_tensor(const Tensor& tensor) {
  tensors_.push_back({StripeLayout(tensor), tensor.bypasses_l2});
  if (tensor.starts_in_l2 && !tensor.bypasses_l2) preload(static_cast<TensorId>(tensors_.size() - 1));
}

void L2Cache::preload(TensorId tensor) {
  Directory& directory = tensors_[tensor];
  open_directory(directory, directory.layout);
  for (std::int64_t number = 0; number < directory.layout.stripes(); ++number) {
    const LineMask lines = directory.layout.lines_that_exist(number);
    if (lines == 0) continue;
    L2Outcome outcome;
    access(stripe(tensor, number), {.sectors = {lines, lines, lines, lines}}, lines, Access::kRead, outcome);
  }
}

void L2Cache::open_directory(Directory& directory, const StripeLayout& layout) {
  directory.layout = layout;
  directory.stripes.resize(static_cast<std::size_t>(layout.stripes()));
}

// It looks at more than a run can open, so that few outlast their holds.
void L2Cache::close_bypassed_stripes(Cycles now) {
  for (int look = 0; look < 3 && !bypassed_.empty(); ++look) {
    Stripe* oldest = bypassed_.pop();
    oldest->holds.any_lasts_after(now) ? bypassed_.push(oldest) : close_stripe(*oldest);
  }
}

Stripe& L2Cache::open_stripe(Directory& directory, std::int64_t number) {
  if (spare_.empty()) spare_.push_back(&pool_.emplace_back());
  Stripe& stripe = *spare_.back();
  spare_.pop_back();
  stripe.holds.clear();
  stripe.banks = {};
  add_banks(stripe.banks, directory.layout.lines_in(number), ~LineMask{0}, 1.0F / kStripeLines);
  stripe.entry = &directory.stripes[number];
  *stripe.entry = &stripe;
  if (directory.bypasses) bypassed_.push(&stripe);
  return stripe;
}

void L2Cache::close_stripe(Stripe& stripe) {
  *stripe.entry = nullptr;
  spare_.push_back(&stripe);
}

BankShares L2Cache::banks_of(TensorId tensor, const RequestRun& run) const {
  const StripeLayout& layout = tensors_[tensor].layout;
  const float each = 1.0F / static_cast<float>(count_lines(run.lines));
  BankShares shares{};
  add_banks(shares, layout.lines_in(run.stripe), run.lines & ~run.in_second, each);
  if (run.in_second != 0) add_banks(shares, layout.lines_in(run.second_stripe), run.in_second, each);
  return shares;
}

void L2Cache::add_banks(BankShares& shares, const StripeLayout::Lines& numbers, LineMask lines, float each) const {
  for (; lines != 0; lines &= lines - 1) shares[bank_of_(numbers[lowest_line(lines)])] += each;
}

void L2Cache::access(Stripe& stripe, const RequestRun& run, LineMask lines, Access access, L2Outcome& outcome) {
  SectorMasks absent;
  for (int sector = 0; sector < kLineSectors; ++sector) {
    absent[sector] = run.sectors[sector] & lines & ~stripe.present[sector];
    if (access != Access::kRead) stripe.dirty[sector] |= run.sectors[sector] & lines;
  }
  const LineMask missed = lines_of(absent);
  if (missed == 0) return;

  outcome.missed_lines |= missed;
  outcome.missed_sectors =
      absent == run.sectors ? run.sector_count
                            : std::min<std::int64_t>(run.sector_count, outcome.missed_sectors + count_sectors(absent));
  const LineMask new_lines = missed & ~lines_of(stripe.present);
  LineMask filled = missed;
  if (access == Access::kWrite) {
    for (int sector = 0; sector < kLineSectors; ++sector) stripe.present[sector] |= absent[sector];
    // Where L2 holds only whole lines, a write of a part has to fetch the rest.
    filled = fills_whole_lines_ ? missed & stripe.lacks({missed, missed, missed, missed}) : 0;
  }
  for (int sector = 0; sector < kLineSectors; ++sector) {
    const LineMask fetched = fills_whole_lines_ ? filled : filled & absent[sector];
    outcome.fetched += kSectorBytes * count_lines(fetched);
    stripe.present[sector] |= fetched;
  }
  outcome.fetches += count_lines(filled);
  if (new_lines != 0) outcome.written_back += allocate(stripe, new_lines);
}

Bytes L2Cache::allocate(Stripe& stripe, LineMask lines) {
  by_age_.push({&stripe, lines});
  free_lines_ -= count_lines(lines);
  Bytes written_back;
  while (free_lines_ < 0) {
    const Allocation oldest = by_age_.pop();
    Stripe& victim = *oldest.stripe;
    for (int sector = 0; sector < kLineSectors; ++sector) {
      written_back += kSectorBytes * count_lines(victim.dirty[sector] & oldest.lines);
      victim.dirty[sector] &= ~oldest.lines;
      victim.present[sector] &= ~oldest.lines;
    }
    free_lines_ += count_lines(oldest.lines);
    if (lines_of(victim.present) == 0) close_stripe(victim);
  }
  return written_back;
}

void L2Cache::drop_holds() {
  for (Stripe& stripe : pool_) stripe.holds.clear();
}

}  // namespace cubesim
