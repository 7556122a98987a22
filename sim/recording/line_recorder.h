// Adds up the time of each line of Ascend C.
#pragma once

#include <vector>

#include "models/isa/workload.h"
#include "models/results/line_cost.h"
#include "sim/machine/machine.h"

namespace cubesim {

class LineRecorder final : public Observer {
 public:
  explicit LineRecorder(const Workload& workload);

  // The options with this in front of their observer, if the workload is Ascend C.
  RunOptions watching(RunOptions options);
  void add_to(std::vector<LineCost>& costs) const;  // They stay in the order of the files and lines.

  void on_pipe(const PipeEvent& event) override;
  void on_signal(const SignalEvent& event) override;
  void on_traffic(const TrafficEvent& event) override;

 private:
  const Workload& workload_;
  Observer* next_ = nullptr;
  std::vector<EnumArray<CoreKind, PerPipe<PerActivity<Cycles>>, 2>> spent_;  // By line.
};

}  // namespace cubesim
