// Sums a run into equal time bins. Its length is not known in advance, so when time outgrows the bins, neighbours
// merge and the width doubles.
#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "models/results/overview.h"
#include "sim/machine/observer.h"

namespace cubesim {

class OverviewRecorder final : public Observer {
 public:
  static constexpr std::size_t kBins = 1024;  // A run ends up with more than half of them.
  static constexpr std::size_t kWritesKept = 16384;

  explicit OverviewRecorder(std::size_t cores);

  void on_pipe(const PipeEvent& event) override;
  void on_signal(const SignalEvent& /*event*/) override {}
  void on_traffic(const TrafficEvent& event) override;

  Overview finish(Cycles duration) &&;

 private:
  using LaneBins = std::vector<PerActivity<Cycles>>;
  using ReadBins = std::map<std::size_t, GmAccess>;

  void widen_to(Cycles time);
  [[nodiscard]] std::size_t bin_of(Cycles time) const;
  // Calls add(bin, share) for each bin that the stretch touches. The shares add up to one.
  template <typename Add>
  void spread(Cycles start, Cycles end, Add add) const;
  void note_access(const PipeEvent& event);
  void keep_earliest_writes();

  Cycles bin_width_{1};
  std::vector<TrafficBin> traffic_;
  std::vector<PerPipe<LaneBins>> lanes_;  // Empty until the pipe does something.
  std::map<std::pair<int, TensorId>, ReadBins> reads_;
  std::vector<GmAccess> writes_;
  std::int64_t writes_in_run_ = 0;
};

}  // namespace cubesim
