// A list of steps as launches: the programs of each, and where its tensors lie.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "models/scenario/steps/steps.h"
#include "models/scenario/steps/tensor_roles.h"

namespace cubesim {

// Equal steps share one.
struct StepKernel {
  OperatorPtr resolved;  // Null for a step that is not simulated. Its workload is a stand-in, and may have no programs.
  Workload workload;
  TensorRoles roles;
};

// A range of addresses.
struct Storage {
  Tensor tensor;
  bool is_reused = false;  // Otherwise each repeat has one of its own, as for weights and results.
  bool is_tiled = false;   // A cube uses it in this shape.
};

using Address = std::pair<std::size_t, std::int64_t>;  // A storage, and the repeat that it belongs to.

struct Launch {
  std::size_t kernel = 0;
  std::vector<std::size_t> storages;  // For each of the kernel's tensors.
};

struct Sequence {
  std::shared_ptr<const StepsOperator> resolved;
  std::vector<StepKernel> kernels;
  std::vector<Storage> storages;
  std::vector<Launch> launches;  // One for each step.
  bool warm_l2 = false;

  [[nodiscard]] const StepsSpec& list() const { return resolved->spec(); }
  [[nodiscard]] const StepKernel& kernel_of(std::size_t step) const { return kernels[launches[step].kernel]; }
  [[nodiscard]] Address address_of(std::size_t storage, std::int64_t repeat) const {
    return {storage, storages[storage].is_reused ? 0 : repeat};
  }
  // The cores of all the simulated steps, without programs, and the instructions of each different kernel once.
  [[nodiscard]] Workload outline() const;
};

// Throws InputError, or KernelFault for a wrong kernel.
Sequence plan_sequence(StepsSpec list, const Platform& chip, const InitialL2& l2, Findings& findings);

}  // namespace cubesim
