// All that the machine is given: tensors in GM, and one program per core.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "models/isa/sink.h"
#include "models/isa/source_text.h"

namespace cubesim {

// Row-major as stored, and starting on a 512 B boundary. A batch is stacked along the rows.
struct Tensor {
  std::string name;
  std::int64_t rows = 1;
  std::int64_t cols = 1;
  DType dtype = DType::kFp16;
  bool bypasses_l2 = false;
  bool starts_in_l2 = false;  // It was read just before the kernel.
  std::int64_t padding = 0;   // Of `cols`, those that hold nothing.
  Bytes slack{};              // At its end, and holding nothing.
  std::string allocation{};   // If it has one: the tensors of other launches that have the same lie at its address.

  [[nodiscard]] Bytes pitch() const { return size_of(dtype) * cols; }
  [[nodiscard]] Bytes size() const { return pitch() * rows; }
  [[nodiscard]] Bytes payload() const { return size_of(dtype) * (cols - padding) * rows - slack; }
};

// Emits the same instructions whenever the sink gives the same answers, and lets every exception of the sink pass.
using Program = std::function<void(InstructionSink&)>;

struct CoreProgram {
  CoreId core;
  Program program;
};

struct Workload {
  std::vector<Tensor> tensors;
  std::vector<CoreProgram> programs;  // AICs first, then AIVs, each by index.
  bool warm_l2 = false;               // L2 starts as a run of this same workload leaves it.
  // Known without running the programs, to within a small factor: for limits and progress.
  std::int64_t estimated_instructions = 0;
  std::shared_ptr<const SourceText> source;  // Programs that have one are checked before they run.
  bool polls = false;                        // A program asks for the next sender, so its order follows from the times.
};

}  // namespace cubesim
