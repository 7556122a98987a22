// A profile does not say which task reads whose output, but shapes and types often make it plain.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "models/profile/task.h"
#include "models/scenario/steps/sequence.h"

namespace cubesim {

class InputInference {
 public:
  explicit InputInference(const Chip& chip) : chip_(chip) {}

  // Called for each task in order, which must outlive this. Gives the step its `input`, and one without a kernel the
  // sizes of what it reads and writes.
  void connect(const ProfiledTask& task, const StepKernel* kernel, Step& step);

 private:
  struct Output {
    const TaskTensor* tensor = nullptr;
    StepInput input;        // How a later step names it.
    std::int64_t task = 0;  // Counting those that have outputs.
  };

  // For each of the task's inputs. What it takes is forgotten.
  std::vector<std::optional<StepInput>> match(const ProfiledTask& task);
  void add_outputs(const ProfiledTask& task, const StepKernel* kernel, const Step& step);

  const Chip& chip_;
  std::deque<Output> recent_;  // Those that no task has read, the latest first.
  std::int64_t tasks_ = 0;
};

}  // namespace cubesim
