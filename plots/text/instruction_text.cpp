#include "plots/text/instruction_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "plots/units_text.h"

namespace cubesim {
namespace {

class InstructionDescriber {
 public:
  explicit InstructionDescriber(std::span<const Tensor> tensors) : tensors_(tensors) {}

  InstructionText operator()(const ScalarWork& work) const {
    constexpr std::array kNames{"Scalar", "Scalar: start-up", "Scalar: messaging"};
    return {kNames[static_cast<std::size_t>(work.purpose)], ""};
  }
  InstructionText operator()(const CopyIn& copy) const {
    return transfer("DataCopy", copy.source,
                    fmt::format("GM to {}{}", name_of(copy.target.buffer), copy.nd_to_nz ? ", ND to NZ" : ""));
  }
  InstructionText operator()(const CopyOut& copy) const {
    return transfer("DataCopy", copy.target, store_route(copy.source, copy.atomic_add));
  }
  InstructionText operator()(const Fixpipe& fixpipe) const {
    return transfer("Fixpipe", fixpipe.target, store_route(fixpipe.source, fixpipe.atomic_add));
  }
  InstructionText operator()(const FixpipeToUb& fixpipe) const { return {"Fixpipe UB", to_text(fixpipe.source.size)}; }
  InstructionText operator()(const CopyToL1& copy) const {
    if (copy.source.size == 0_B) return {"Fill L1", to_text(copy.target.size)};
    return {copy.pipe() == Pipe::kFix ? "Fixpipe L1" : "DataCopy L1", to_text(copy.target.size)};
  }
  InstructionText operator()(const LoadData& load) const {
    return {fmt::format("{} {}", load.source.size == 0_B ? "Fill" : "LoadData", name_of(load.target.buffer)),
            to_text(load.target.size)};
  }
  InstructionText operator()(const Mmad& mmad) const {
    return {"Mmad", fmt::format("{}x{}x{} {}", mmad.m, mmad.n, mmad.k, name_of(mmad.dtype))};
  }
  InstructionText operator()(const VectorOp& op) const {
    return {std::string(row_of(op.function).name),
            fmt::format("{} {}", to_text(std::max(op.target.size, op.source.size)), name_of(op.dtype))};
  }
  InstructionText operator()(SetFlag flag) const { return {"SET_FLAG", flag_name(flag)}; }
  InstructionText operator()(WaitFlag flag) const { return {"WAIT_FLAG", flag_name(flag)}; }
  InstructionText operator()(PipeBarrier barrier) const {
    return {"PipeBarrier", std::string(barrier.pipe ? name_of(*barrier.pipe) : "ALL")};
  }
  InstructionText operator()(CrossCoreSet flag) const { return {"CrossCoreSetFlag", fmt::format("id {}", flag.id)}; }
  InstructionText operator()(CrossCoreWait flag) const { return {"CrossCoreWaitFlag", fmt::format("id {}", flag.id)}; }
  InstructionText operator()(const PostMessage& message) const { return {"PostMessage", message.quit ? "quit" : ""}; }
  InstructionText operator()(const ReceiveMessage& message) const {
    return {"ReceiveMessage", fmt::format("from AIV {} of the group", message.lane)};
  }

 private:
  template <typename Flag>
  static std::string flag_name(Flag flag) {
    return fmt::format("{}_{} id {}", name_of(flag.from), name_of(flag.to), flag.id);
  }
  static std::string store_route(const LocalSpan& source, bool atomic_add) {
    return fmt::format("{} to GM{}", name_of(source.buffer), atomic_add ? ", atomic add" : "");
  }
  [[nodiscard]] InstructionText transfer(std::string_view call, const GmRegion& region,
                                         const std::string& route) const {
    return {fmt::format("{} {}", call, tensors_[region.tensor].name),
            fmt::format("{}, {} ({} x {} B)", route, to_text(region.size()), region.rows, region.row_bytes.count)};
  }

  std::span<const Tensor> tensors_;
};

}  // namespace

InstructionText describe_instruction(const Instruction& instruction, std::span<const Tensor> tensors) {
  return std::visit(InstructionDescriber(tensors), instruction);
}

std::string_view lane_name(Pipe pipe) {
  return PerPipe<std::string_view>{{"SCALAR", "MTE2", "MTE1", "CUBE", "FIXP", "VECTOR", "MTE3"}}[pipe];
}

}  // namespace cubesim
