// What L2 holds: which sectors of which lines, which are dirty, and who is using them now.
#pragma once

#include <deque>
#include <vector>

#include "sim/memory/l2_banks.h"
#include "sim/memory/line_holds.h"
#include "sim/memory/memory.h"
#include "sim/memory/stripe_layout.h"

namespace cubesim {

struct Stripe {
  SectorMasks present{};
  LineHolds holds;
  BankShares banks{};
  SectorMasks dirty{};
  Stripe** entry = nullptr;  // Its place in the tensor's directory.

  // The lines in which any of the sectors is absent.
  [[nodiscard]] LineMask lacks(const SectorMasks& sectors) const {
    return (sectors[0] & ~present[0]) | (sectors[1] & ~present[1]) | (sectors[2] & ~present[2]) |
           (sectors[3] & ~present[3]);
  }
};

// What one run found in L2, and the HBM traffic that it caused.
struct L2Outcome {
  LineMask missed_lines = 0;
  std::int64_t missed_sectors = 0;
  std::int64_t fetches = 0;
  Bytes fetched;
  Bytes written_back;
};

// Fully associative and write-back. The line that came in first is evicted first, however often it was hit.
class L2Cache {
 public:
  explicit L2Cache(const MemoryTiming& timing);

  void add_tensor(const Tensor& tensor);
  [[nodiscard]] bool is_bypassed_by(TensorId tensor) const { return tensors_[tensor].bypasses; }
  // The first region of a tensor settles its layout.
  const StripeLayout& layout_for(const GmRegion& region) {
    Directory& directory = tensors_[region.tensor];
    if (directory.stripes.empty()) open_directory(directory, directory.layout.fitted_to(region));
    return directory.layout;
  }
  // It holds no lines if it is new. The caller must then access it, unless the tensor bypasses L2.
  Stripe& stripe(TensorId tensor, std::int64_t number) {
    Stripe* known = tensors_[tensor].stripes[number];
    return known != nullptr ? *known : open_stripe(tensors_[tensor], number);
  }
  [[nodiscard]] const Stripe& look_up(TensorId tensor, std::int64_t number) const {
    const Stripe* known = tensors_[tensor].stripes[number];
    return known != nullptr ? *known : unknown_;
  }
  [[nodiscard]] BankShares banks_of(TensorId tensor, const RequestRun& run) const;

  // For those of the run's `lines` that lie in the stripe. It adds to `outcome`.
  void access(Stripe& stripe, const RequestRun& run, LineMask lines, Access access, L2Outcome& outcome);
  void close_bypassed_stripes(Cycles now);
  void drop_holds();

 private:
  struct Directory {
    StripeLayout layout;
    bool bypasses = false;
    std::vector<Stripe*> stripes;
  };
  struct Allocation {
    Stripe* stripe = nullptr;
    LineMask lines = 0;
  };

  static void open_directory(Directory& directory, const StripeLayout& layout);
  Stripe& open_stripe(Directory& directory, std::int64_t number);
  void close_stripe(Stripe& stripe);
  void add_banks(BankShares& shares, const StripeLayout::Lines& numbers, LineMask lines, float each) const;
  void preload(TensorId tensor);
  Bytes allocate(Stripe& stripe, LineMask lines);

  std::int64_t free_lines_;
  bool fills_whole_lines_;
  BankHash bank_of_;
  std::vector<Directory> tensors_;
  Stripe unknown_;  // Stands for all that have no lines and no holds.
  std::deque<Stripe> pool_;
  std::vector<Stripe*> spare_;
  Fifo<Allocation> by_age_;  // The oldest first.
  Fifo<Stripe*> bypassed_;   // These keep no lines, and last only as long as their holds.
};

}  // namespace cubesim
