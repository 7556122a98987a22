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
  const bool may_answer_a_message = std::holds_alternative<CrossCoreSet>(event.instruction);
  if (!timeline_.scope.flags && event.end == event.start && !may_answer_a_message) return;
  ++timeline_.events_in_run;
  if (event.start >= to_ || event.end < from_ || !kept_cores_[event.core]) return;
  timeline_.events.add(Slice{event.core, event.pipe, event.line, event.instruction, event.start, event.end,
                             time_spent(event), event.issued});
  cut_if_over(limit_with_slack(timeline_.scope.event_limit));
}

void TimelineRecorder::on_signal(const SignalEvent& event) {
  if (!timeline_.scope.flags && event.kind == SignalEvent::Kind::kFlag) return;
  ++timeline_.events_in_run;
  if (event.received >= to_ || event.sent < from_ || !kept_cores_[event.from_core] || !kept_cores_[event.to_core])
    return;
  timeline_.events.add(Arrow{arrow_kind(event.kind),
                             {event.from_core, event.from_pipe, event.sent},
                             {event.to_core, event.to_pipe, event.received}});
  cut_if_over(limit_with_slack(timeline_.scope.event_limit));
}

void TimelineRecorder::cut_if_over(std::int64_t events) {
  if (timeline_.events.size() > events) timeline_.cut_at = timeline_.events.keep_earliest(timeline_.scope.event_limit);
}

Timeline TimelineRecorder::finish() && {
  cut_if_over(timeline_.scope.event_limit);
  return std::move(timeline_);
}

}  // namespace cubesim
