// What the cores share: L2's lines and banks, and HBM. It says how long a run of requests takes.
#pragma once

#include "sim/memory/footprint.h"
#include "sim/memory/l2_cache.h"
#include "sim/memory/shared_server.h"

namespace cubesim {

class Uncore {
 public:
  explicit Uncore(const MemoryTiming& timing);

  // What the latency of a run's last request is made of, besides that of a hit.
  struct Delay {
    Cycles address_conflict;
    Cycles hbm;
    double hbm_load = 0;  // The share of its bandwidth that HBM is delivering.
    Cycles banks;
    Cycles uneven_banks;  // The part of that which evenly loaded banks would have saved.
  };
  struct Reply {
    RunTimes arrival;
    Delay delay;
  };

  void add_tensor(const Tensor& tensor) { cache_.add_tensor(tensor); }
  Footprints::Placed footprint_of(const Transfer& transfer) {
    return footprints_.of(transfer, cache_.layout_for(transfer.region));
  }
  // The first of `lines`, which are the run's, as far as they would fare alike at `now`.
  [[nodiscard]] LineMask alike_lines(TensorId tensor, const RequestRun& run, LineMask lines, Cycles now) const;
  // `sent` is when the requests leave the core. Calls come in the order of `sent.first`.
  Reply serve(int core, const Transfer& transfer, const RequestRun& run, Bytes wanted, RunTimes sent, L2Counts& counts);
  void restart(Observer* observer);

  [[nodiscard]] Bytes hbm_read() const { return hbm_read_; }
  [[nodiscard]] Bytes hbm_written() const { return hbm_written_; }

 private:
  RunTimes pass_hbm(const L2Outcome& outcome, RunTimes sent, bool bypass);  // Returns the delays.
  void report_traffic(const L2Outcome& outcome, const RequestRun& run, Bytes wanted, Access access, Cycles start,
                      Cycles end) const;

  MemoryTiming timing_;
  L2Cache cache_;
  Footprints footprints_;
  L2Banks reads_, writes_;
  SharedServer hbm_;
  Bytes hbm_read_, hbm_written_;
  Observer* observer_ = nullptr;
};

}  // namespace cubesim
