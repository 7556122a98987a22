#include "models/operators/matmul/tensors.h"

#include <utility>

namespace cubesim {

MatrixLayout add_matrices(std::vector<Tensor>& tensors, std::string name, std::int64_t batch, const Operand& operand,
                          MatrixLayout size) {
  size.id = static_cast<TensorId>(tensors.size());
  size.element = size_of(operand.dtype);
  size.is_packed = is_packed(operand.dtype);
  if (operand.format == Format::kNd) size.strip_width = 0;
  size.padding = operand.pitch.value_or(size.cols) - size.cols;
  tensors.push_back(size.tensor(std::move(name), batch, operand));
  return size;
}

TensorList::TensorList(const TilingProblem& problem) : problem_(problem) {
  for (const Axis axis : kAxes) inputs[axis] = add_input(by_axis(axis, "a", "b"), axis, problem.inputs[axis]);
  c = add_results("c", problem.c);
  if (problem.bias) bias = add_matrices(tensors, "bias", 1, {*problem.bias}, {.rows = 1, .cols = problem.shape.n});
}

MatrixLayout TensorList::add_input(std::string name, Axis axis, const Operand& operand) {
  MatrixLayout size{.rows = along(problem_.shape, axis), .cols = problem_.shape.k, .strip_width = c0_of(operand.dtype)};
  if (!problem_.rows_run_along_k(axis)) std::swap(size.rows, size.cols);
  return add_matrices(tensors, std::move(name), problem_.batch, operand, size);
}

MatrixLayout TensorList::add_results(std::string name, const Operand& operand, std::int64_t copies) {
  return add_matrices(tensors, std::move(name), problem_.batch * copies, operand,
                      {.rows = problem_.shape.m, .cols = problem_.shape.n, .strip_width = kFractalRows});
}

std::vector<CoreId> core_groups(std::int64_t groups, int lanes) {
  std::vector<CoreId> cores;
  cores.reserve(static_cast<std::size_t>(groups * (1 + lanes)));
  for (int group = 0; group < groups; ++group) cores.push_back({CoreKind::kAic, group, group, 0});
  for (int aiv = 0; aiv < groups * lanes; ++aiv) cores.push_back({CoreKind::kAiv, aiv, aiv / lanes, aiv % lanes});
  return cores;
}

}  // namespace cubesim
