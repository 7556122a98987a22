// Cutting a transfer into runs of requests that the memory system can serve at one stroke.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/memory/memory.h"

namespace cubesim {

using LineMask = std::uint64_t;
inline constexpr int kStripeLines = 64;
inline constexpr int kLineSectors = 4;

// Those of `lines` that are in `set` if the first of them is not, and the other way round.
inline LineMask unlike_first_line(LineMask lines, LineMask set) {
  return lines & ((lines & -lines & set) != 0 ? ~set : set);
}

// A tensor's lines are grouped into stripes of 64, one bit each. Tiles are read down the rows, so a stripe is one
// column of lines where the pitch allows it, and otherwise 64 lines in a row.
struct StripeLayout {
  explicit StripeLayout(const Tensor& tensor);

  std::int64_t columns = 1;
  std::int64_t lines = 0;

  [[nodiscard]] std::int64_t stripes() const { return ceil_div(lines / columns, kStripeLines) * columns; }
  [[nodiscard]] LineMask lines_of(std::int64_t stripe) const;
};

// Requests for the same sectors of some lines of one stripe.
struct RequestRun {
  std::int64_t stripe = 0;
  LineMask lines = 0;
  int first_sector = 0;
  int last_sector = 0;
  int requests = 0;
  bool ends_column = true;  // No more lines of this stripe follow for these sectors.
  Bytes wanted;
  Bytes moved;  // After rounding out to whole sectors or lines.
  double bank_imbalance = 1;
  bool misaligned = false;  // The row starts inside a 32 B word.
};

// The times of a run's first and last request. Those between are taken to be evenly spaced.
struct RunTimes {
  Cycles first;
  Cycles last;
};

class RunCutter {
 public:
  RunCutter() = default;
  RunCutter(const Transfer& transfer, const StripeLayout& layout);

  [[nodiscard]] Bytes remaining() const { return remaining_; }
  // The next run, of at most so many lines. advance() moves past it.
  [[nodiscard]] RequestRun peek(int most_lines) const;
  void advance(const RequestRun& run);
  [[nodiscard]] int lines_for(int requests) const {
    return requests_per_line_ == 1 ? requests : std::max(1, requests / requests_per_line_);
  }

 private:
  [[nodiscard]] RequestRun next_down_column(std::int64_t most_lines) const;
  [[nodiscard]] RequestRun next_along_row(std::int64_t most_lines) const;
  void price(RequestRun& run, std::int64_t row_start, std::int64_t sectors, std::int64_t lines) const;

  GmRegion region_;
  std::int64_t columns_ = 1;
  int requests_per_line_ = 1;
  bool down_columns_ = false;
  std::int64_t row_ = 0;
  std::int64_t done_in_row_ = 0;     // Bytes.
  std::int64_t done_in_column_ = 0;  // Lines of the present stripe.
  Bytes remaining_;
};

}  // namespace cubesim
