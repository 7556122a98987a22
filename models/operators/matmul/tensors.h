// A Matmul's tensors in GM, and the cores that it starts.
#pragma once

#include <string>
#include <vector>

#include "models/blocks/matrix_layout.h"
#include "models/blocks/tiling/cube_tiling.h"

namespace cubesim {

// Appends a batch of matrices. `size` has their rows, their columns and the width of a strip, should they be NZ.
MatrixLayout add_matrices(std::vector<Tensor>& tensors, std::string name, std::int64_t batch, const Operand& operand,
                          MatrixLayout size);

// It starts with A, B, C and any bias.
class TensorList {
 public:
  explicit TensorList(const TilingProblem& problem);

  MatrixLayout add_input(std::string name, Axis axis, const Operand& operand);
  MatrixLayout add_results(std::string name, const Operand& operand, std::int64_t copies = 1);

  std::vector<Tensor> tensors;
  PerAxis<MatrixLayout> inputs{};
  MatrixLayout c, bias;

 private:
  const TilingProblem& problem_;
};

// The AICs, and then their AIVs.
std::vector<CoreId> core_groups(std::int64_t groups, int lanes);

}  // namespace cubesim
