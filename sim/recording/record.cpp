#include "sim/recording/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/recording/overview_recorder.h"
#include "sim/recording/timeline_recorder.h"
#include "sim/recording/traffic_levelling.h"
#include "sim/simulate.h"

namespace cubesim {
namespace {

class ObserverPair final : public Observer {
 public:
  ObserverPair(Observer& first, Observer& second) : first_(first), second_(second) {}

  void on_pipe(const PipeEvent& event) override {
    first_.on_pipe(event);
    second_.on_pipe(event);
  }
  void on_signal(const SignalEvent& event) override {
    first_.on_signal(event);
    second_.on_signal(event);
  }
  void on_traffic(const TrafficEvent& event) override {
    first_.on_traffic(event);
    second_.on_traffic(event);
  }

 private:
  Observer& first_;
  Observer& second_;
};

void check_scope_groups(const TimelineScope& scope, const std::vector<CoreId>& cores) {
  for (const int group : scope.groups) {
    if (std::ranges::count(cores, group, &CoreId::group) > 0) continue;
    const int last = cores.empty() ? 0 : std::ranges::max(cores, {}, &CoreId::group).group;
    throw InputError({"--trace-cores"}, "", fmt::format("the kernel does not use core {}", group),
                     fmt::format("Choose from 0 to {}", last));
  }
}

void check_scope_window(const TimelineScope& scope, Microseconds duration) {
  if (scope.from <= duration) return;
  throw InputError({"--trace-window"}, "",
                   fmt::format("the window starts at {:g} us, after the run's end", scope.from.count),
                   fmt::format("Choose a start below {:.2f}", duration.count));
}

}  // namespace

RecordedRun record(const Plan& planned, const TimelineScope& scope, RunOptions options) {
  std::vector<CoreId> cores;
  for (const CoreProgram& program : planned.workload.programs) cores.push_back(program.core);
  check_scope_groups(scope, cores);

  TimelineRecorder timeline(scope, cores, planned.scenario.chip.clock);
  OverviewRecorder overview(cores.size());
  ObserverPair both(timeline, overview);
  options.observer = &both;
  Result result = simulate(planned, options);
  check_scope_window(scope, result.duration());

  Overview binned = std::move(overview).finish(result.observed_time());
  const Chip& chip = planned.scenario.chip;
  const double cycles = binned.bin_width.count;
  level_traffic(binned.traffic, {&TrafficBin::hbm_read, &TrafficBin::hbm_written}, chip.hbm_sustained.count * cycles);
  level_traffic(binned.traffic, {&TrafficBin::read_hit, &TrafficBin::read_missed}, chip.l2_peak.count * cycles);
  return {std::move(result), std::move(timeline).finish(), std::move(binned)};
}

TimelineScope report_scope(std::size_t runs) {
  return {.event_limit = kReportEventLimit / std::max<std::int64_t>(1, static_cast<std::int64_t>(runs)),
          .flags = false};
}

}  // namespace cubesim
