// How a tensor's lines are grouped into stripes of 64, so that a tile is a few stripes at any pitch.
#pragma once

#include "models/isa/workload.h"
#include "sim/memory/line_mask.h"
#include "sim/timing.h"

namespace cubesim {

// The tensor is folded into rows. A stripe is the n-th line of each of 64 rows, and a line that two rows share belongs
// to the later one. With a fold of one line, a stripe is 64 lines in a row. The fold changes only the simulation's
// cost.
class StripeLayout {
 public:
  struct Place {
    std::int64_t stripe = 0;
    int bit = 0;
  };
  // The numbers of a stripe's lines in the tensor, by their bits.
  struct Lines {
    std::int64_t start = 0;
    std::int64_t fold = 0;

    std::int64_t operator[](int bit) const { return (start + fold * bit) / kLineBytes.count; }
  };
  // Two regions of one shape whose `phase` is equal touch the same bits of stripes that are as far from `stripe`.
  struct Anchor {
    std::int64_t stripe = 0;
    std::array<std::int64_t, 2> phase{};
  };

  explicit StripeLayout(const Tensor& tensor);
  // The layout that suits a tensor which is read or written in regions like this one.
  [[nodiscard]] StripeLayout fitted_to(const GmRegion& region) const;

  [[nodiscard]] std::int64_t stripes() const;
  [[nodiscard]] Place place_of(std::int64_t line) const;
  [[nodiscard]] Lines lines_in(std::int64_t stripe) const;
  [[nodiscard]] LineMask lines_that_exist(std::int64_t stripe) const;
  [[nodiscard]] Anchor anchor_of(const GmRegion& region) const;

 private:
  StripeLayout(Bytes size, Bytes fold);

  Bytes size_;
  std::int64_t fold_;
  std::int64_t columns_;
};

}  // namespace cubesim
