#include "sim/memory/stripe_layout.h"

namespace cubesim {
namespace {

constexpr std::int64_t kLine = kLineBytes.count;

bool is_worth_folding(Bytes size, Bytes pitch) { return pitch > kLineBytes && size / kFractalRows >= pitch; }

}  // namespace

StripeLayout::StripeLayout(Bytes size, Bytes fold)
    : size_(size), fold_(is_worth_folding(size, fold) ? fold.count : kLine), columns_(ceil_div(fold_, kLine)) {}

StripeLayout::StripeLayout(const Tensor& tensor) : StripeLayout(tensor.size(), tensor.pitch()) {}

StripeLayout StripeLayout::fitted_to(const GmRegion& region) const {
  if (region.rows == 1 || region.stride <= region.row_bytes) return *this;
  if (region.row_bytes > kLongestShortRow) return region.rows < kStripeLines ? StripeLayout(size_, kLineBytes) : *this;
  return fold_ == kLine ? StripeLayout(size_, region.stride) : *this;
}

std::int64_t StripeLayout::stripes() const {
  return ((round_up(size_.count, kLine) - 1) / fold_ / kStripeLines + 1) * columns_;
}

StripeLayout::Place StripeLayout::place_of(std::int64_t line) const {
  const std::int64_t row = (line * kLine + kLine - 1) / fold_;
  return {row / kStripeLines * columns_ + line - row * fold_ / kLine, static_cast<int>(row % kStripeLines)};
}

StripeLayout::Lines StripeLayout::lines_in(std::int64_t stripe) const {
  return {stripe / columns_ * kStripeLines * fold_ + stripe % columns_ * kLine, fold_};
}

LineMask StripeLayout::lines_that_exist(std::int64_t stripe) const {
  const Lines lines = lines_in(stripe);
  const std::int64_t column = stripe % columns_;
  LineMask existing = 0;
  for (int bit = 0; bit < kStripeLines && lines[bit] * kLine < size_.count; ++bit) {
    if (lines[bit] < lines[bit + 1] - column) existing |= LineMask{1} << bit;
  }
  return existing;
}

StripeLayout::Anchor StripeLayout::anchor_of(const GmRegion& region) const {
  const std::int64_t row = region.offset.count / fold_;
  const std::int64_t in_row = region.offset.count - row * fold_;
  // Rows that stay clear of the fold's last line look the same from every column.
  const bool rectangle = (region.rows == 1 || region.stride.count == fold_) &&
                         in_row + region.row_bytes.count <= (fold_ % kLine == 0 ? fold_ : fold_ - kLine);
  const std::int64_t column = rectangle ? in_row / kLine : 0;
  return {row / kStripeLines * columns_ + column,
          {(row * fold_ % kLine * kStripeLines + row % kStripeLines) * 2 + static_cast<int>(rectangle),
           in_row - column * kLine}};
}

}  // namespace cubesim
