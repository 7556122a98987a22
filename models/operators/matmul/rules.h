// Which toggles are refused and which have no effect, as far as that does not depend on one template.
#pragma once

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

TilingProblem tiling_problem(const MatmulSpec& spec, const Chip& chip);

// Types, formats and sizes.
void check_operands(const MatmulSpec& spec, const Chip& chip, Findings& findings);

// Before there is a tiling: picks the template, and settles the mode with what hangs on it.
void settle_mode(MatmulJob& job, const Chip& chip, Findings& findings);

// Once there is one, and the template has had its say. `stated` is `given` completed.
void settle_toggles(MatmulJob& job, const Tiling& given, const CubeTiling& stated, Findings& findings);

// Decides how tiles reach the AIVs, if they do.
void settle_vector_path(MatmulJob& job, const Chip& chip, Findings& findings);

}  // namespace cubesim
