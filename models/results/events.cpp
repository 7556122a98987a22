#include "models/results/events.h"

namespace cubesim {
namespace {

template <typename... Kinds>
bool is_instruction_among(const Instruction& instruction) {
  return (std::holds_alternative<Kinds>(instruction) || ...);
}

}  // namespace

Activity main_activity(const Instruction& instruction, Pipe pipe) {
  if (is_instruction_among<WaitFlag, PipeBarrier, CrossCoreWait>(instruction)) return Activity::kFlagWait;
  const bool messaging = pipe == Pipe::kScalar && is_instruction_among<ReceiveMessage, PostMessage>(instruction);
  return messaging ? Activity::kMessageWait : Activity::kBusy;
}

}  // namespace cubesim
