// From a Matmul scenario to its programs.
#pragma once

#include "models/plan.h"
#include "models/schedules/matmul_job.h"

namespace cubesim {

// Makes every choice, and writes the choices back into `spec`. Throws InputError.
MatmulJob resolve_matmul(MatmulSpec& spec, const Chip& chip, Findings& findings);

// Lays out the tensors and makes a program for each core.
Workload matmul_workload(MatmulJob job);

}  // namespace cubesim
