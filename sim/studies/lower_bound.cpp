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
    const Buffer target = load.target.buffer;
    const BytesPerCycle rate = target == Buffer::kL0A ? chip_.l1_to_l0a : chip_.l1_to_l0b;
    issue(Pipe::kMte1, target == Buffer::kBiasTable ? Cycles{} : load.target.size / rate);
  }
  void emit(const Mmad& mmad) override { issue(Pipe::kM, mmad_cycles(chip_, mmad.dtype, mmad.m, mmad.n, mmad.k)); }
  void emit(const CopyOut& /*copy*/) override { issue(); }
  void emit(const Fixpipe& /*fixpipe*/) override { issue(); }
  void emit(const FixpipeToUb& /*fixpipe*/) override { issue(); }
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

// A Matmul reads all of A and B. What other workloads read is not known without following them.
Cycles hbm_lower_bound(const Plan& planned) {
  if (!std::holds_alternative<MatmulSpec>(planned.scenario.workload)) return {};
  Bytes inputs;
  Bytes cached;
  for (const Tensor& tensor : planned.workload.tensors) {
    if (tensor.name != "a" && tensor.name != "b") continue;
    inputs += tensor.size();
    if (tensor.starts_in_l2 || planned.workload.warm_l2) cached += tensor.size();
  }
  const Chip& chip = planned.scenario.chip;
  return (inputs - std::min(cached, chip.l2_size)) / chip.hbm_sustained;
}

Cycles lower_bound(const Plan& planned) {
  const Chip& chip = planned.scenario.chip;
  Cycles busiest;
  Bytes read;
  for (const CoreProgram& program : planned.workload.programs) {
    UnhinderedCore core(chip);
    program.program(core);
    busiest = std::max(busiest, core.time());
    read += core.read();
  }
  return std::max({busiest, read / chip.l2_peak, hbm_lower_bound(planned)});
}

Cycles split_lower_bound(const MatmulJob& job, const Chip& chip) {
  const TilingProblem& problem = job.problem;
  const CubeTiling& tiling = job.tiling;
  const auto time_for = [&](const Mnk& size, double times) {
    const Mnk& base = tiling.base;
    const double steps = static_cast<double>(ceil_div(size.m, base.m) * ceil_div(size.n, base.n)) *
                         static_cast<double>(ceil_div(size.k, base.k));
    const Cycles cube = mmad_cycles(chip, problem.dtype(), size.m, size.n, size.k);
    return std::max(cube, job.costs.per_step * steps) * times;
  };
  // Some core has at least an even share of all the work, and of the first round's blocks that are not cut short.
  const Mnk round = problem.round_shape();
  const Mnk& block = tiling.block;
  const std::int64_t full_blocks = problem.batch * (round.m / block.m) * (round.n / block.n) * (round.k / block.k);
  return job.costs.start_up +
         std::max(time_for(problem.shape, static_cast<double>(problem.batch) / static_cast<double>(tiling.cores)),
                  time_for(block, static_cast<double>(ceil_div(full_blocks, tiling.cores))));
}

}  // namespace cubesim
