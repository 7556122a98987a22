#include "tests/models/operators/matmul/streams.h"

#include <fmt/format.h>

namespace cubesim {
namespace {

struct WorkWord {
  const std::vector<Tensor>& tensors;

  std::string operator()(const CopyIn& copy) const { return tensors[copy.source.tensor].name; }
  std::string operator()(const CopyOut& copy) const { return ">" + tensors[copy.target.tensor].name; }
  std::string operator()(const LoadData& load) const {
    const std::string_view buffer = name_of(load.target.buffer);
    return std::string(buffer.starts_with("L0") ? buffer.substr(2) : buffer);
  }
  std::string operator()(const Mmad& /*mmad*/) const { return "mmad"; }
  std::string operator()(const Fixpipe& /*fixpipe*/) const { return "fix"; }
  std::string operator()(const FixpipeToUb& /*fixpipe*/) const { return "fix_ub"; }
  std::string operator()(const VectorOp& /*op*/) const { return "vec"; }
  std::string operator()(const PostMessage& message) const { return message.quit ? "quit" : "post"; }
  std::string operator()(const ReceiveMessage& message) const { return fmt::format("receive{}", message.lane); }
  std::string operator()(CrossCoreSet flag) const { return fmt::format("+{}", flag.id); }
  std::string operator()(CrossCoreWait flag) const { return fmt::format("-{}", flag.id); }
  template <typename Op>
  std::string operator()(const Op& /*op*/) const {
    return "";
  }
};

std::string flag_word(const Instruction& instruction) {
  if (const auto* set = std::get_if<SetFlag>(&instruction))
    return fmt::format("+{}_{}({})", name_of(set->from), name_of(set->to), set->id);
  if (const auto* wait = std::get_if<WaitFlag>(&instruction))
    return fmt::format("-{}_{}({})", name_of(wait->from), name_of(wait->to), wait->id);
  return std::holds_alternative<PipeBarrier>(instruction) ? "barrier" : "";
}

}  // namespace

std::string outline_of_program(const Plan& planned, std::size_t program, bool flags) {
  std::string words;
  CallbackSink sink([&](const Instruction& instruction, int /*line*/) {
    const std::string word =
        std::visit(WorkWord{planned.workload.tensors}, instruction) + (flags ? flag_word(instruction) : "");
    if (!word.empty()) words += (words.empty() ? "" : " ") + word;
  });
  planned.workload.programs.at(program).program(sink);
  return words;
}

}  // namespace cubesim
