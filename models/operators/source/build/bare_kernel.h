// The `main` that launches a kernel which has none, as the operator framework would.
#pragma once

#include "models/input/source_map.h"
#include "models/operators/source/build/rewrite.h"
#include "models/operators/source/spec.h"

namespace cubesim::ascendc {

struct Harness {
  std::string structs;  // Those that the framework would generate. They go first.
  std::string tiling_type;
  std::string main;
  std::vector<std::string> warnings;
  std::vector<Define> type_macros;    // DTYPE_X, for a parameter x.
  std::vector<Define> number_macros;  // ORIG_DTYPE_X, and the DT_ constants that it is compared with.
};

// The tiling structs that the op_host folder beside an op_kernel folder declares. Empty if there are none.
std::string host_tiling_structs(const std::filesystem::path& kernel_file);

// Throws InputError if the scenario does not say enough, or says what does not fit the kernel.
Harness harness_for(const SourceSpec& spec, const Outline& outline, const SourceMap& scenario);

}  // namespace cubesim::ascendc
