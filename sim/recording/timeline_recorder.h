// Keeps a run's exact events inside a scope. Past the scope's limit it drops the latest.
#pragma once

#include <span>
#include <vector>

#include "models/results/timeline.h"
#include "sim/machine/observer.h"

namespace cubesim {

class TimelineRecorder final : public Observer {
 public:
  TimelineRecorder(const TimelineScope& scope, std::span<const CoreId> cores, Gigahertz clock);

  void on_pipe(const PipeEvent& event) override;
  void on_signal(const SignalEvent& event) override;
  void on_traffic(const TrafficEvent& /*event*/) override {}

  Timeline finish() &&;

 private:
  void cut_if_over(std::int64_t events);

  Timeline timeline_;
  std::vector<bool> kept_cores_;
  Cycles from_;
  Cycles to_;
};

}  // namespace cubesim
