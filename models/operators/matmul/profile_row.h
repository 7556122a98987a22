// From the shapes, types and formats of one row to a product.
#pragma once

#include "models/profile/columns.h"
#include "models/profile/profile.h"

namespace cubesim::profile {

bool names_a_matmul(std::string_view type);

// The cells that make a Matmul distinct, in one spelling.
std::string matmul_identity(const Columns& columns, Cells row);

// Fills in the spec and the assumptions. Throws UnusableRow.
ProfiledMatmul read_matmul_row(const Columns& columns, Cells row);

}  // namespace cubesim::profile
