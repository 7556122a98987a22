// The kernel language: from a user's text to programs.
#pragma once

#include "models/chip/chip.h"
#include "models/isa/workload.h"

namespace cubesim {

// A value that takes the place of a `const`'s own.
struct GivenConstant {
  std::string name;
  std::vector<std::int64_t> values;
  bool is_list = false;
  Location where;
};

struct KernelSpec {
  SourceText source;
  std::vector<GivenConstant> constants;
};

// Runs every program once, so that whatever is wrong with the text is found before the simulation starts. Throws
// InputError for bad syntax or arithmetic, and KernelFault for buffers that do not fit or a subscript out of range.
Workload compile_kernel(const KernelSpec& kernel, const Chip& chip);

}  // namespace cubesim
