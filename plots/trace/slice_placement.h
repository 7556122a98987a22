// Slices on the viewers' grid of whole nanoseconds. An arrow's ends must lie inside slices, and slices must not
// overlap, so each slice lasts at least 1 ns and pushes the next one back when it has to.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/results/timeline.h"

namespace cubesim {

struct NanosecondSpan {
  std::int64_t start = 0;
  std::int64_t end = 0;
};

class SlicePlacement {
 public:
  SlicePlacement(const Timeline& timeline, Gigahertz clock);

  [[nodiscard]] std::int64_t nanoseconds(Cycles time) const;
  [[nodiscard]] NanosecondSpan of_slice(std::size_t index) const { return spans_[index]; }
  // From inside the slice that sent it to inside the one that received it. Empty when the timeline lacks either.
  [[nodiscard]] std::optional<NanosecondSpan> of_arrow(const Arrow& arrow) const;

 private:
  [[nodiscard]] std::optional<std::int64_t> anchor(const Arrow& arrow, bool sender) const;

  const std::vector<Slice>& slices_;
  Gigahertz clock_;
  std::vector<NanosecondSpan> spans_;
};

}  // namespace cubesim
