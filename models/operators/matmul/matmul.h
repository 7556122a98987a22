// From a Matmul scenario to its programs.
#pragma once

#include "models/operators/matmul/matmul_job.h"
#include "models/scenario/plan.h"

namespace cubesim {

// Makes every choice, and writes the choices back into `spec`. Throws InputError.
MatmulJob resolve_matmul(MatmulSpec& spec, const Chip& chip, Findings& findings);

// Lays out the tensors and makes a program for each core.
Workload matmul_workload(MatmulJob job);

}  // namespace cubesim
