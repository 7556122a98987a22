#include "models/profile/inferred_inputs.h"

#include <algorithm>

namespace cubesim {
namespace {

constexpr std::int64_t kTasksRemembered = 8;

// The first of the tensors that has this size and is not taken. It is then taken.
std::optional<std::size_t> take_of_size(Bytes size, const Workload& workload, const std::vector<TensorId>& tensors,
                                        std::vector<bool>& taken) {
  taken.resize(tensors.size());
  for (std::size_t place = 0; place < tensors.size(); ++place) {
    if (taken[place] || workload.tensors[tensors[place]].payload() != size) continue;
    taken[place] = true;
    return place;
  }
  return std::nullopt;
}

}  // namespace

void InputInference::connect(const ProfiledTask& task, const StepKernel* kernel, Step& step) {
  const std::vector<std::optional<StepInput>> sources = match(task);
  std::vector<bool> taken;
  Bytes unmatched;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const Bytes size = task.inputs[index].size;
    const std::optional<std::size_t> place =
        kernel != nullptr ? take_of_size(size, kernel->workload, kernel->roles.inputs, taken) : step.inputs.size();
    if (!sources[index]) unmatched += size;
    if (!sources[index] || !place) continue;
    step.inputs.resize(std::max(step.inputs.size(), *place + 1));
    step.inputs[*place] = *sources[index];
  }
  if (kernel == nullptr) {
    // A slice or a gather reads only a part, no more than HBM supplies in its time. Halving keeps equal tasks equal.
    Bytes reads = std::min(unmatched, chip_.hbm_size / 4);
    while (reads / chip_.hbm_peak > task.duration * chip_.clock) reads = reads / 2;
    Bytes writes;
    for (const TaskTensor& output : task.outputs) writes += output.size;
    if (reads > 0_B) step.reads = reads;
    if (writes > 0_B && writes <= chip_.hbm_size / 4) step.writes = writes;
  }
  add_outputs(task, kernel, step);
}

// An output is there to be read, but a second match is as likely to be a saved tensor of the same shape. A view changes
// the shape, so the size is enough where the order speaks for it: for a first input, and for the task just before.
std::vector<std::optional<StepInput>> InputInference::match(const ProfiledTask& task) {
  std::vector<std::optional<StepInput>> sources;
  for (const TaskTensor& input : task.inputs) {
    const auto found = std::ranges::find_if(recent_, [&](const Output& output) {
      return input.type == output.tensor->type && input.size == output.tensor->size &&
             (input.shape == output.tensor->shape || sources.empty() || output.task == tasks_);
    });
    sources.emplace_back();
    if (found == recent_.end()) continue;
    sources.back() = found->input;
    recent_.erase(found);
  }
  return sources;
}

void InputInference::add_outputs(const ProfiledTask& task, const StepKernel* kernel, const Step& step) {
  if (task.outputs.empty()) return;
  ++tasks_;
  while (!recent_.empty() && recent_.back().task <= tasks_ - kTasksRemembered) recent_.pop_back();
  std::vector<Output> outputs;
  std::vector<bool> taken;
  for (const TaskTensor& tensor : task.outputs) {
    if (kernel == nullptr) {
      if (step.writes) outputs.push_back({&tensor, {step.name, tensor.size != *step.writes}, tasks_});
    } else if (const auto place = take_of_size(tensor.size, kernel->workload, kernel->roles.outputs, taken)) {
      const std::string& name = kernel->workload.tensors[kernel->roles.outputs[*place]].name;
      outputs.push_back({&tensor, {*place == 0 ? step.name : step.name + "." + name}, tasks_});
    }
  }
  recent_.insert(recent_.begin(), outputs.begin(), outputs.end());
}

}  // namespace cubesim
