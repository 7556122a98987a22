// What the cores share: L2's lines and bandwidth, and HBM. It says how long a run of requests takes.
#pragma once

#include "sim/memory/l2_cache.h"
#include "sim/memory/shared_server.h"

namespace cubesim {

class Uncore {
 public:
  explicit Uncore(const MemoryTiming& timing);
  void add_tensor(const Tensor& tensor);

  struct Reply {
    RunTimes arrival;
    MemoryStalls delay;  // What the last request's latency is made of.
  };

  // The lines of a run that would fare differently from its first: a run must end before them.
  [[nodiscard]] LineMask unlike_first(TensorId tensor, const RequestRun& run, Cycles now) const {
    const Stripe* stripe = cache_.find(tensor, run.stripe);
    if (stripe == nullptr) return 0;
    return unlike_first_line(run.lines, stripe->present[run.first_sector]) | stripe->holds.unlike_first(run.lines, now);
  }
  // `sent` is when the requests leave the core. Calls come in the order of `sent.first`.
  Reply serve(Requester requester, const Transfer& transfer, const RequestRun& run, RunTimes sent, L2Counts& counts);
  void restart(Observer* observer);

  [[nodiscard]] const StripeLayout& layout(TensorId tensor) const { return cache_.layout(tensor); }
  [[nodiscard]] Bytes hbm_read() const { return hbm_read_; }
  [[nodiscard]] Bytes hbm_written() const { return hbm_written_; }

 private:
  RunTimes pass_l2(const Transfer& transfer, const RequestRun& run, RunTimes sent, RunTimes served);
  RunTimes pass_hbm(const L2Outcome& outcome, const RequestRun& run, RunTimes sent, RunTimes granted, bool bypass);
  void report_traffic(const L2Outcome& outcome, const RequestRun& run, Access access, Cycles start, Cycles end) const;

  MemoryTiming timing_;
  std::vector<char> bypasses_;  // By tensor.
  L2Cache cache_;
  SharedServer l2_reads_, l2_writes_, hbm_;
  Bytes hbm_read_, hbm_written_;
  Observer* observer_ = nullptr;
};

}  // namespace cubesim
