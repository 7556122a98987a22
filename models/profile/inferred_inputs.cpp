#include "models/profile/inferred_inputs.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace cubesim {
namespace {

const std::int64_t kTasksRemembered = std::getenv("LB") ? std::atoi(std::getenv("LB")) : 8;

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
  const std::vector<const Output*> sources = match(task);
  std::vector<bool> taken;
  Bytes unmatched;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const Bytes size = task.inputs[index].size;
    const std::optional<std::size_t> place =
        kernel != nullptr ? take_of_size(size, kernel->workload, kernel->roles.inputs, taken) : step.inputs.size();
    if (sources[index] == nullptr) unmatched += size;
    if (sources[index] == nullptr || !place) continue;
    step.inputs.resize(std::max(step.inputs.size(), *place + 1));
    step.inputs[*place] = sources[index]->input;
  }
  if (kernel == nullptr) {
    // A slice or a gather reads only a part, and no more than HBM supplies in its time.
    const double supplied = (task.duration * chip_.clock).count * chip_.hbm_peak.count;
    const Bytes reads{
        std::llround(std::min(static_cast<double>(std::min(unmatched, chip_.hbm_size / 4).count), supplied))};
    Bytes writes;
    for (const TaskTensor& output : task.outputs) writes += output.size;
    if (reads > 0_B) step.reads = reads;
    if (writes > 0_B && writes <= chip_.hbm_size / 4) step.writes = writes;
  }
  add_outputs(task, kernel, step);
}

// A view changes the shape, so the size is enough where the order speaks for it: for a first input, and for an output
// of the task just before. An output that nobody has read goes before one that is later.
std::vector<const InputInference::Output*> InputInference::match(const ProfiledTask& task) {
  std::vector<const Output*> sources(task.inputs.size());
  for (const bool only_unread : {true, false}) {
    for (Output& output : recent_) {
      if ((only_unread && output.is_read) || std::ranges::count(sources, &output) > 0) continue;
      for (std::size_t index = 0; index < sources.size(); ++index) {
        const TaskTensor& input = task.inputs[index];
        if (sources[index] != nullptr || input.type != output.tensor->type || input.size != output.tensor->size)
          continue;
        if (input.shape != output.tensor->shape && index > 0 && output.task != tasks_) continue;
        sources[index] = &output;
        output.is_read = true;
        break;
      }
    }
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
