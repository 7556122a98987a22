// Kernels written in a test, and what they are refused for.
#pragma once

#include <string>

#include "models/chip/catalog.h"
#include "models/operators/kernel/kernel.h"
#include "tests/support/operators.h"

namespace cubesim {

inline KernelSpec kernel_spec(const std::string& text) { return {{text, {"k", 1, 1}}}; }

inline Workload compiled(const std::string& text, const Chip& chip = builtin_chip("910B1")) {
  return compile_kernel(kernel_spec(text), chip);
}

// The message of the KernelFault that `action` throws.
template <typename Action>
std::string kernel_fault_of(Action action) {
  try {
    action();
  } catch (const KernelFault& fault) {
    return fault.what();
  }
  return "(it passed)";
}

}  // namespace cubesim
