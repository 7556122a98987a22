// What the templates' and the modes' own code costs. The values are in data/.
#pragma once

#include <string_view>

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

// `code` is what the keys begin with.
ScalarCosts scalar_costs(const Platform& chip, std::string_view code);

// Gives a job, whose template is settled, the costs of its code on this chip.
void price_software(MatmulJob& job, const Platform& chip);

}  // namespace cubesim
