// The machine: it replays programs on a chip, and knows nothing of what they compute.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "models/chip/chip.h"
#include "models/isa/workload.h"
#include "models/results/counters.h"
#include "sim/machine/observer.h"
#include "sim/memory/run_memory.h"

namespace cubesim {

struct RunOptions {
  Observer* observer = nullptr;
  // Called now and then during a long run with the share done, from 0 to 1. An exception from it ends the run.
  std::function<void(double)> progress;
};

// Tests put an oracle in the shipped model's place.
using MemoryModel = std::unique_ptr<Memory> (*)(const MemoryTiming& timing);

// Tensors keep their addresses, and each launch finds L2 as the one before left it. The chip must outlive it.
class Device {
 public:
  explicit Device(const Chip& chip, MemoryModel model = make_run_memory);

  TensorId allocate(const Tensor& tensor);
  // `placed` has an allocated tensor of the same shape for each of the workload's. One launch at a time in a process.
  // Throws KernelFault on a deadlock or an access outside a tensor, and passes on what a program throws.
  RunCounters launch(const Workload& workload, std::span<const TensorId> placed, const RunOptions& options = {});

 private:
  const Chip& chip_;
  MachineTiming timing_;
  std::unique_ptr<Memory> memory_;
  TensorId tensors_ = 0;
};

// One workload on a device of its own.
RunCounters replay(const Chip& chip, const Workload& workload, const RunOptions& options = {},
                   MemoryModel model = make_run_memory);

}  // namespace cubesim
