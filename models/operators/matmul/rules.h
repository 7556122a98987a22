// Which toggles are refused and which have no effect, as far as that does not depend on one template.
#pragma once

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

// Types, formats and sizes.
void check_operands(const MatmulSpec& spec, const Chip& chip, Findings& findings);

// Before there is a tiling: picks the template, and settles the mode with what hangs on it.
void settle_mode(MatmulJob& job, const Chip& chip, Findings& findings);

// Once there is one, and the template has had its say. `stated` is `given` completed.
void settle_toggles(MatmulJob& job, const Tiling& given, const CubeTiling& stated, Findings& findings);

// Decides how tiles reach the AIVs, if they do.
void settle_vector_path(MatmulJob& job, const Chip& chip, Findings& findings);

// Throws InputError under `key` if `bytes` of tensors do not fit in the chip's HBM.
void check_fits_hbm(double bytes, const Chip& chip, const std::string& key, const SourceMap& source);

}  // namespace cubesim
