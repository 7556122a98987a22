#include "sim/studies/lower_bound.h"

#include <algorithm>

namespace cubesim {
namespace {

// Runs a program as if no flag ever made a pipe wait and no queue were ever full.
class UnhinderedCore final : public InstructionSink {
 public:
  explicit UnhinderedCore(const Chip& chip) : chip_(chip) {}

  [[nodiscard]] Cycles time() const { return std::max(scalar_, *std::ranges::max_element(free_)); }
  [[nodiscard]] Bytes read() const { return read_; }

  void emit(const ScalarWork& work) override { scalar_ += work.cycles; }
  void emit(const CopyIn& copy) override {
    read_ += copy.source.size();
    issue(Pipe::kMte2, copy.target.buffer == Buffer::kL1 ? copy.source.size() / chip_.gm_to_l1_peak : Cycles{});
  }
  void emit(const LoadData& load) override {
    issue(Pipe::kMte1, load.target.size / chip_.move_rate[Buffer::kL1][load.target.buffer]);
  }
  void emit(const Mmad& mmad) override { issue(Pipe::kM, mmad_cycles(chip_, mmad.dtype, mmad.m, mmad.n, mmad.k)); }
  void emit(const CopyOut& /*copy*/) override { issue(); }
  void emit(const Fixpipe& /*fixpipe*/) override { issue(); }
  void emit(const FixpipeToUb& /*fixpipe*/) override { issue(); }
  void emit(const CopyToL1& /*copy*/) override { issue(); }
  void emit(const VectorOp& /*op*/) override { issue(); }
  void emit(SetFlag /*flag*/) override { issue(); }
  void emit(WaitFlag /*flag*/) override { issue(); }
  void emit(PipeBarrier /*barrier*/) override { issue(); }
  void emit(CrossCoreSet /*flag*/) override { issue(); }
  void emit(CrossCoreWait /*flag*/) override { issue(); }
  void emit(const PostMessage& /*message*/) override { issue(); }
  void emit(const ReceiveMessage& /*message*/) override { issue(); }

 private:
  void issue() { scalar_ += Cycles{1}; }
  void issue(Pipe pipe, Cycles work) {
    issue();
    free_[pipe] = std::max(free_[pipe], scalar_) + work;
  }

  const Chip& chip_;
  Cycles scalar_;
  PerPipe<Cycles> free_{};
  Bytes read_;
};

}  // namespace

Cycles hbm_lower_bound(const Plan& planned) {
  const Demand demand = planned.scenario.workload->demand(planned.scenario.chip);
  Bytes inputs;
  Bytes cached;
  for (const Tensor& tensor : planned.workload.tensors) {
    if (std::ranges::count(demand.inputs, tensor.name) == 0) continue;
    inputs += tensor.payload();
    if (tensor.starts_in_l2 || planned.workload.warm_l2) cached += tensor.payload();
  }
  const Chip& chip = planned.scenario.chip;
  return (inputs - std::min(cached, chip.l2_size)) / chip.hbm_sustained;
}

Cycles lower_bound(const Plan& planned) {
  const Chip& chip = planned.scenario.chip;
  Cycles busiest;
  Bytes read;
  for (const CoreProgram& program : planned.workload.programs) {
    if (!program.program) return {};  // It is only the outline of several launches.
    UnhinderedCore core(chip);
    program.program(core);
    busiest = std::max(busiest, core.time());
    read += core.read();
  }
  return std::max({busiest, read / chip.l2_peak, hbm_lower_bound(planned)});
}

}  // namespace cubesim
