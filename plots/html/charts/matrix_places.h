// From a region of GM back to the rows and columns of a matrix, as it is stored.
#pragma once

#include <cstdint>

#include "models/isa/workload.h"
#include "models/reports/result.h"

namespace cubesim::html {

struct MatrixPlace {
  std::int64_t batch = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  bool operator==(const MatrixPlace&) const = default;
};

// The inverse of MatrixLayout::region().
MatrixPlace place_in(const MatrixView& matrix, const Tensor& tensor, const GmRegion& region);

inline std::vector<MatrixView> matrices_of(const Result& result) {
  return result.scenario.workload->matrices(result.scenario.chip);
}

}  // namespace cubesim::html
