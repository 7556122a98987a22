// Shows the launches of a list to an observer as one run.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/isa/workload.h"
#include "models/results/totals.h"
#include "sim/machine/observer.h"

namespace cubesim {

// Times run from the list's start, and cores are numbered as in its outline.
class ListObserver final : public Observer {
 public:
  ListObserver(Observer& whole, std::span<const CoreId> cores, const Workload& launch, Cycles start)
      : whole_(whole), start_(start) {
    for (const CoreProgram& program : launch.programs) {
      const auto same =
          std::ranges::find_if(cores, [&](const CoreId& core) { return is_same_core(core, program.core); });
      numbers_.push_back(static_cast<int>(same - cores.begin()));
    }
  }

  void on_pipe(const PipeEvent& event) override {
    whole_.on_pipe({numbers_[event.core], event.pipe, event.instruction, event.line, start_ + event.start,
                    start_ + event.end, event.stalls, start_ + event.issued});
  }
  void on_signal(const SignalEvent& event) override {
    whole_.on_signal({event.kind, numbers_[event.from_core], event.from_pipe, start_ + event.sent,
                      numbers_[event.to_core], event.to_pipe, start_ + event.received});
  }
  void on_traffic(const TrafficEvent& event) override {
    TrafficEvent later = event;
    later.start += start_;
    later.end += start_;
    whole_.on_traffic(later);
  }

 private:
  Observer& whole_;
  Cycles start_;
  std::vector<int> numbers_;
};

}  // namespace cubesim
