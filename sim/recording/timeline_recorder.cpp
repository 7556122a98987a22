#include "sim/recording/timeline_recorder.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "sim/recording/activity.h"

namespace cubesim {
namespace {

// Cutting reads every kept event, so it waits until a quarter more have come.
std::int64_t limit_with_slack(std::int64_t limit) {
  return limit + std::min(limit / 4, std::numeric_limits<std::int64_t>::max() - limit);
}

Arrow::Kind arrow_kind(SignalEvent::Kind kind) {
  switch (kind) {
    case SignalEvent::Kind::kFlag:
      return Arrow::Kind::kFlag;
    case SignalEvent::Kind::kCrossCoreFlag:
      return Arrow::Kind::kCrossCoreFlag;
    case SignalEvent::Kind::kMessage:
      return Arrow::Kind::kMessage;
    default:
      return Arrow::Kind::kQuitMessage;
  }
}

}  // namespace

TimelineRecorder::TimelineRecorder(const TimelineScope& scope, std::span<const CoreId> cores, Gigahertz clock)
    : timeline_{.scope = scope},
      from_(scope.from * clock),
      to_(scope.to ? *scope.to * clock : Cycles{std::numeric_limits<double>::infinity()}) {
  for (const CoreId& core : cores) {
    kept_cores_.push_back(scope.groups.empty() || std::ranges::count(scope.groups, core.group) > 0);
  }
}

void TimelineRecorder::on_pipe(const PipeEvent& event) {
  if (!timeline_.scope.flags && event.end == event.start) return;
  ++timeline_.events_in_run;
  if (event.start >= to_ || event.end < from_ || !kept_cores_[event.core]) return;
  timeline_.slices.push_back(
      {event.core, event.pipe, event.line, event.instruction, event.start, event.end, time_spent(event)});
  cut_if_over(limit_with_slack(timeline_.scope.event_limit));
}

void TimelineRecorder::on_signal(const SignalEvent& event) {
  if (!timeline_.scope.flags && event.kind == SignalEvent::Kind::kFlag) return;
  ++timeline_.events_in_run;
  if (event.received >= to_ || event.sent < from_ || !kept_cores_[event.from_core] || !kept_cores_[event.to_core])
    return;
  timeline_.arrows.push_back({arrow_kind(event.kind),
                              {event.from_core, event.from_pipe, event.sent},
                              {event.to_core, event.to_pipe, event.received}});
  cut_if_over(limit_with_slack(timeline_.scope.event_limit));
}

void TimelineRecorder::cut_if_over(std::int64_t events) {
  if (std::ssize(timeline_.slices) + std::ssize(timeline_.arrows) <= events) return;
  std::vector<Cycles> times;
  times.reserve(timeline_.slices.size() + timeline_.arrows.size());
  for (const Slice& slice : timeline_.slices) times.push_back(slice.start);
  for (const Arrow& arrow : timeline_.arrows) times.push_back(arrow.to.time);
  const auto first_dropped = times.begin() + timeline_.scope.event_limit;
  std::nth_element(times.begin(), first_dropped, times.end());
  to_ = *first_dropped;
  timeline_.cut_at = to_;
  std::erase_if(timeline_.slices, [this](const Slice& slice) { return slice.start >= to_; });
  std::erase_if(timeline_.arrows, [this](const Arrow& arrow) { return arrow.to.time >= to_; });
}

Timeline TimelineRecorder::finish() && {
  cut_if_over(timeline_.scope.event_limit);
  std::ranges::stable_sort(timeline_.slices, {}, [](const Slice& slice) { return std::pair(slice.core, slice.pipe); });
  return std::move(timeline_);
}

}  // namespace cubesim
