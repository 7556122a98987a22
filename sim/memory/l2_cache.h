// What L2 holds: which sectors of which lines, which are dirty, and who is using them now.
#pragma once

#include <array>
#include <boost/intrusive/list.hpp>
#include <deque>
#include <vector>

#include "sim/memory/line_holds.h"

namespace cubesim {

struct Stripe : boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  std::array<LineMask, kLineSectors> present{};
  std::array<LineMask, kLineSectors> dirty{};
  LineHolds holds;
  Stripe** entry = nullptr;  // Its place in the tensor's directory.

  [[nodiscard]] LineMask allocated() const { return present[0] | present[1] | present[2] | present[3]; }
};

// What one run found in L2, and the HBM traffic that it caused.
struct L2Outcome {
  std::int64_t hit_sectors = 0;
  std::int64_t missed_sectors = 0;
  std::int64_t fetched_lines = 0;
  Bytes fetched;
  Bytes written_back;
};

// Fully associative and write-back. The least recently used stripe is evicted first.
class L2Cache {
 public:
  explicit L2Cache(const MemoryTiming& timing);
  void add_tensor(const Tensor& tensor);

  [[nodiscard]] const StripeLayout& layout(TensorId tensor) const { return tensors_[tensor].layout; }
  [[nodiscard]] const Stripe* find(TensorId tensor, std::int64_t stripe) const {
    return tensors_[tensor].stripes[stripe];
  }
  // Makes the stripe the most recently used. It holds no lines if it is new.
  Stripe& touch(TensorId tensor, std::int64_t stripe);
  L2Outcome access(Stripe& stripe, const RequestRun& run, Access access);
  void drop_holds();

 private:
  struct Directory {
    StripeLayout layout;
    std::vector<Stripe*> stripes;
  };

  void preload(TensorId tensor);
  Bytes evict_to_fit();

  std::int64_t capacity_lines_;
  bool fills_whole_lines_;
  std::int64_t used_lines_ = 0;
  std::vector<Directory> tensors_;
  std::deque<Stripe> pool_;
  boost::intrusive::list<Stripe> spare_;
  boost::intrusive::list<Stripe> by_age_;  // The oldest first.
};

}  // namespace cubesim
