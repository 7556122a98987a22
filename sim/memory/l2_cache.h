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
  // It holds no lines if it is new. The caller must access it, or take a hold on it, before it asks for another.
  Stripe& stripe(TensorId tensor, std::int64_t number, Cycles now) {
    Stripe* known = tensors_[tensor].stripes[number];
    return known != nullptr ? *known : open_stripe(tensors_[tensor], number, now);
  }
  [[nodiscard]] BankShares banks_of(TensorId tensor, std::int64_t stripe, LineMask lines) const;

  L2Outcome access(Stripe& stripe, const RequestRun& run, Access access);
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
  Stripe& open_stripe(Directory& directory, std::int64_t number, Cycles now);
  void close_stripe(Stripe& stripe);
  [[nodiscard]] BankShares banks_of(const StripeLayout& layout, std::int64_t stripe, LineMask lines) const;
  void preload(TensorId tensor);
  Bytes allocate(Stripe& stripe, LineMask lines);

  std::int64_t free_lines_;
  bool fills_whole_lines_;
  BankHash bank_of_;
  std::vector<Directory> tensors_;
  std::deque<Stripe> pool_;
  std::vector<Stripe*> spare_;
  Fifo<Allocation> by_age_;  // The oldest first.
  Fifo<Stripe*> bypassed_;   // These keep no lines, and last only as long as their holds.
};

}  // namespace cubesim
