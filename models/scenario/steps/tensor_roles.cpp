#include "models/scenario/steps/tensor_roles.h"

#include <algorithm>
#include <set>
#include <variant>

namespace cubesim {
namespace {

std::vector<TensorId> tensors_named(const Workload& workload, const Names& names) {
  std::vector<TensorId> found;
  for (const std::string_view name : names) {
    const auto tensor = std::ranges::find(workload.tensors, name, &Tensor::name);
    if (tensor != workload.tensors.end()) found.push_back(static_cast<TensorId>(tensor - workload.tensors.begin()));
  }
  return found;
}

// The cores of one kind run the same code, so in a built-in kernel the first speaks for all.
std::set<TensorId> written_tensors(const Workload& workload) {
  std::set<TensorId> written;
  CallbackSink sink([&](const Instruction& instruction, int /*line*/) {
    if (const auto* copy = std::get_if<CopyOut>(&instruction)) written.insert(copy->target.tensor);
    if (const auto* fixpipe = std::get_if<Fixpipe>(&instruction)) written.insert(fixpipe->target.tensor);
    if (const auto* message = std::get_if<PostMessage>(&instruction)) written.insert(message->slot.tensor);
  });
  for (const CoreProgram& program : workload.programs) {
    if (workload.source || program.core.index == 0) program.program(sink);
  }
  return written;
}

}  // namespace

TensorRoles roles_of(const Workload& workload, const Demand& demand) {
  TensorRoles roles{tensors_named(workload, demand.inputs), tensors_named(workload, demand.outputs)};
  if (roles.inputs.size() + roles.outputs.size() == workload.tensors.size()) return roles;
  const bool is_told = !demand.inputs.empty() || !demand.outputs.empty();
  const std::set<TensorId> written = written_tensors(workload);
  for (TensorId tensor = 0; tensor < std::ssize(workload.tensors); ++tensor) {
    if (std::ranges::count(roles.inputs, tensor) + std::ranges::count(roles.outputs, tensor) > 0) continue;
    if (written.contains(tensor)) {
      (is_told ? roles.scratch : roles.outputs).push_back(tensor);
    } else if (!is_told) {
      roles.inputs.push_back(tensor);
    }
  }
  return roles;
}

}  // namespace cubesim
