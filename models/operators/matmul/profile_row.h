// From the shapes, types and formats of a profile's row to a product. All of these throw UnusableRow.
#pragma once

#include "models/operators/matmul/spec.h"
#include "models/operators/profiled_launch.h"

namespace cubesim {

// One axis of a matrix. An NZ tensor's is padded to a multiple.
struct Side {
  std::int64_t size = 0;
  std::int64_t multiple = 1;
};

struct StoredMatrix {
  std::int64_t batch = 1;
  Side rows, cols;
  Operand operand;
};

StoredMatrix stored_matrix(const StoredTensor& tensor);

// The library's product of such matrices, with no bias and no scale.
MatmulSpec product_of(const StoredMatrix& a, const StoredMatrix& b, const StoredMatrix& c, const ProfiledLaunch& launch,
                      std::vector<std::string>& assumptions);

Quantisation quantisation_of(const MatmulSpec& spec, const StoredTensor& scale, const StoredTensor& offset,
                             const StoredTensor& token_scale);

std::string name_of_product(const MatmulSpec& spec);

}  // namespace cubesim
