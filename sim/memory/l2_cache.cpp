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
    access(stripe(tensor, number, {}), {.lines = lines, .sectors = {lines, lines, lines, lines}}, Access::kRead);
  }
}

void L2Cache::open_directory(Directory& directory, const StripeLayout& layout) {
  directory.layout = layout;
  directory.stripes.resize(static_cast<std::size_t>(layout.stripes()));
}

Stripe& L2Cache::open_stripe(Directory& directory, std::int64_t number, Cycles now) {
  // Two are looked at for each that is opened, so that few outlast their holds.
  for (int look = 0; look < 2 && directory.bypasses && !bypassed_.empty(); ++look) {
    Stripe* oldest = bypassed_.pop();
    oldest->holds.any_lasts_after(now) ? bypassed_.push(oldest) : close_stripe(*oldest);
  }
  if (spare_.empty()) spare_.push_back(&pool_.emplace_back());
  Stripe& stripe = *spare_.back();
  spare_.pop_back();
  stripe.banks = banks_of(directory.layout, number, ~LineMask{0});
  stripe.entry = &directory.stripes[number];
  *stripe.entry = &stripe;
  if (directory.bypasses) bypassed_.push(&stripe);
  return stripe;
}

void L2Cache::close_stripe(Stripe& stripe) {
  stripe.holds.clear();
  *stripe.entry = nullptr;
  spare_.push_back(&stripe);
}

BankShares L2Cache::banks_of(TensorId tensor, std::int64_t stripe, LineMask lines) const {
  return banks_of(tensors_[tensor].layout, stripe, lines);
}

BankShares L2Cache::banks_of(const StripeLayout& layout, std::int64_t stripe, LineMask lines) const {
  const StripeLayout::Lines numbers = layout.lines_in(stripe);
  const float each = 1.0F / static_cast<float>(count_lines(lines));
  BankShares shares{};
  for (; lines != 0; lines &= lines - 1) shares[bank_of_(numbers[lowest_line(lines)])] += each;
  return shares;
}

L2Outcome L2Cache::access(Stripe& stripe, const RequestRun& run, Access access) {
  SectorMasks absent;
  for (int sector = 0; sector < kLineSectors; ++sector) {
    absent[sector] = run.sectors[sector] & ~stripe.present[sector];
    if (access != Access::kRead) stripe.dirty[sector] |= run.sectors[sector];
  }
  const LineMask missed = lines_of(absent);
  if (missed == 0) return {};

  L2Outcome outcome{
      .missed_lines = missed,
      .missed_sectors = absent == run.sectors ? run.sector_count : std::min(run.sector_count, count_sectors(absent))};
  const LineMask new_lines = missed & ~lines_of(stripe.present);
  const bool fetches = access != Access::kWrite;  // A plain write allocates without reading first.
  for (int sector = 0; sector < kLineSectors; ++sector) {
    if (fetches && fills_whole_lines_) absent[sector] = missed & ~stripe.present[sector];
    stripe.present[sector] |= absent[sector];
  }
  if (fetches) {
    outcome.fetched = kSectorBytes * count_sectors(absent);
    outcome.fetches = count_lines(missed);
  }
  if (new_lines != 0) outcome.written_back = allocate(stripe, new_lines);
  return outcome;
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
