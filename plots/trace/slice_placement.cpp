#include "plots/trace/slice_placement.h"

#include <algorithm>
#include <cmath>

namespace cubesim {
namespace {

// Which end of which arrows a slice can be.
struct ArrowRole {
  Arrow::Kind kind = Arrow::Kind::kFlag;
  bool sender = false;
  Pipe from = Pipe::kScalar;  // These two only for a core's own flags.
  Pipe to = Pipe::kScalar;

  bool operator==(const ArrowRole&) const = default;
};

struct ArrowAnchor {
  Cycles start;
  NanosecondSpan span;
  ArrowRole role;
};

std::optional<ArrowRole> arrow_role(const Instruction& instruction) {
  using Kind = Arrow::Kind;
  if (const auto* set = std::get_if<SetFlag>(&instruction)) return ArrowRole{Kind::kFlag, true, set->from, set->to};
  if (const auto* wait = std::get_if<WaitFlag>(&instruction))
    return ArrowRole{Kind::kFlag, false, wait->from, wait->to};
  if (std::holds_alternative<CrossCoreSet>(instruction)) return ArrowRole{Kind::kCrossCoreFlag, true};
  if (std::holds_alternative<CrossCoreWait>(instruction)) return ArrowRole{Kind::kCrossCoreFlag, false};
  if (std::holds_alternative<PostMessage>(instruction)) return ArrowRole{Kind::kMessage, true};
  if (std::holds_alternative<ReceiveMessage>(instruction)) return ArrowRole{Kind::kMessage, false};
  return std::nullopt;
}

ArrowRole arrow_role(const Arrow& arrow, bool sender) {
  if (arrow.kind == Arrow::Kind::kFlag) return {arrow.kind, sender, arrow.from.pipe, arrow.to.pipe};
  return {arrow.kind == Arrow::Kind::kQuitMessage ? Arrow::Kind::kMessage : arrow.kind, sender};
}

}  // namespace

std::int64_t SlicePlacement::nanoseconds(Cycles time) const { return std::llround((time / clock_).count * 1e3); }

NanosecondSpan SlicePlacement::place(const Slice& slice) {
  PlacedLane& lane = lanes_.try_emplace({slice.core, slice.pipe}, file_).first->second;
  const std::int64_t start = std::max(nanoseconds(slice.start), lane.end);
  lane.end = std::max(nanoseconds(slice.end), start + 1);
  if (const std::optional<ArrowRole> role = arrow_role(slice.instruction)) {
    lane.anchors.push(ArrowAnchor{slice.start, {start, lane.end}, *role});
    ++lane.anchor_count;
  }
  return {start, lane.end};
}

// Arrows come roughly in the order of time, so the search widens from the last answer before it bisects.
std::size_t SlicePlacement::PlacedLane::anchors_started_by(Cycles time) {
  const auto has_started = [&](std::size_t index) { return reader.at<ArrowAnchor>(index).start <= time; };
  std::size_t low = last_found;
  std::size_t high = last_found;
  for (std::size_t step = 1; low > 0 && !has_started(low - 1); step *= 2) low -= std::min(low, step);
  for (std::size_t step = 1; high < anchor_count && has_started(high); step *= 2) {
    high = std::min(anchor_count, high + step);
  }
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    if (has_started(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return last_found = low;
}

std::optional<std::int64_t> SlicePlacement::place_end(const Arrow& arrow, bool sender) {
  constexpr std::size_t kFurthestLookBack = 64;
  const Arrow::End& end = sender ? arrow.from : arrow.to;
  const auto lane = lanes_.find({end.core, end.pipe});
  if (lane == lanes_.end()) return std::nullopt;
  const std::size_t started = lane->second.anchors_started_by(end.time);
  for (std::size_t back = 1; back <= std::min(started, kFurthestLookBack); ++back) {
    const auto anchor = lane->second.reader.at<ArrowAnchor>(started - back);
    if (anchor.role != arrow_role(arrow, sender)) continue;
    return std::clamp(nanoseconds(end.time), anchor.span.start, anchor.span.end - 1);
  }
  return std::nullopt;
}

std::optional<NanosecondSpan> SlicePlacement::place(const Arrow& arrow) {
  const std::optional<std::int64_t> start = place_end(arrow, true);
  const std::optional<std::int64_t> end = place_end(arrow, false);
  if (!start || !end) return std::nullopt;
  return NanosecondSpan{*start, std::max(*start, *end)};
}

}  // namespace cubesim
