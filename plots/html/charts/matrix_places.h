// From a region of GM back to the rows and columns of a Matmul's matrix, as it is stored.
#pragma once

#include <cstdint>

#include "models/isa/workload.h"
#include "models/scenario/scenario.h"

namespace cubesim::html {

struct MatrixPlace {
  std::int64_t batch = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  bool operator==(const MatrixPlace&) const = default;
};

// The inverse of MatrixLayout::region(), for the tensor "a", "b" or "c".
MatrixPlace place_in(const MatmulSpec& matmul, const Tensor& tensor, const GmRegion& region);

}  // namespace cubesim::html
