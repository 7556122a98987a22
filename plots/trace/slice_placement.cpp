#include "plots/trace/slice_placement.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace cubesim {
namespace {

template <typename Flag>
bool is_flag_of(const Instruction& instruction, const Arrow& arrow) {
  const auto* flag = std::get_if<Flag>(&instruction);
  return flag != nullptr && flag->from == arrow.from.pipe && flag->to == arrow.to.pipe;
}

bool is_end_of(const Instruction& instruction, const Arrow& arrow, bool sender) {
  switch (arrow.kind) {
    case Arrow::Kind::kFlag:
      return sender ? is_flag_of<SetFlag>(instruction, arrow) : is_flag_of<WaitFlag>(instruction, arrow);
    case Arrow::Kind::kCrossCoreFlag:
      return sender ? std::holds_alternative<CrossCoreSet>(instruction)
                    : std::holds_alternative<CrossCoreWait>(instruction);
    default:
      return sender ? std::holds_alternative<PostMessage>(instruction)
                    : std::holds_alternative<ReceiveMessage>(instruction);
  }
}

}  // namespace

SlicePlacement::SlicePlacement(const Timeline& timeline, Gigahertz clock) : slices_(timeline.slices), clock_(clock) {
  spans_.reserve(slices_.size());
  const Slice* previous = nullptr;
  for (const Slice& slice : slices_) {
    const bool same_lane = previous != nullptr && previous->core == slice.core && previous->pipe == slice.pipe;
    const std::int64_t start = std::max(nanoseconds(slice.start), same_lane ? spans_.back().end : 0);
    spans_.push_back({start, std::max(nanoseconds(slice.end), start + 1)});
    previous = &slice;
  }
}

std::int64_t SlicePlacement::nanoseconds(Cycles time) const { return std::llround((time / clock_).count * 1e3); }

std::optional<std::int64_t> SlicePlacement::anchor(const Arrow& arrow, bool sender) const {
  constexpr int kFurthestLookBack = 64;
  const Arrow::End& end = sender ? arrow.from : arrow.to;
  auto slice =
      std::ranges::upper_bound(slices_, std::tuple(end.core, end.pipe, end.time.count), {},
                               [](const Slice& each) { return std::tuple(each.core, each.pipe, each.start.count); });
  for (int looked = 0; looked < kFurthestLookBack && slice != slices_.begin(); ++looked) {
    --slice;
    if (slice->core != end.core || slice->pipe != end.pipe) break;
    if (!is_end_of(slice->instruction, arrow, sender)) continue;
    const NanosecondSpan span = spans_[slice - slices_.begin()];
    return std::clamp(nanoseconds(end.time), span.start, span.end - 1);
  }
  return std::nullopt;
}

std::optional<NanosecondSpan> SlicePlacement::of_arrow(const Arrow& arrow) const {
  const std::optional<std::int64_t> start = anchor(arrow, true);
  const std::optional<std::int64_t> end = anchor(arrow, false);
  if (!start || !end) return std::nullopt;
  return NanosecondSpan{*start, std::max(*start, *end)};
}

}  // namespace cubesim
