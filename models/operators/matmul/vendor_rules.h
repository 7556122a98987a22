// What the vendor's code asks of a kernel beyond what the simulation does.
#pragma once

#include <string>
#include <vector>

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

// CATLASS reaches chips whose loads move whole tiles only through its TLA classes.
inline bool catlass_needs_tla(const MatmulJob& job) { return job.has_tile_loads; }
inline bool catlass_allows_unit_flag(const MatmulJob& job) { return job.problem.dtype() != DType::kInt8; }
// Only the preload policy has shuffleK, and only the kernel for a plain product calls it.
bool catlass_allows_preload(const MatmulJob& job);

// The tiling to print and to save for a resolved Matmul and its job: trimmed, and with only the buffers that it uses.
CubeTiling written_tiling(const MatmulSpec& resolved, const MatmulJob& job);

// One clause for each rule that the written tiling and the job's toggles break.
std::vector<std::string> broken_vendor_rules(const MatmulJob& job, const CubeTiling& written);

}  // namespace cubesim
