// What the three kinds of vector kernel take and give.
#pragma once

#include <functional>
#include <numeric>
#include <span>

#include "models/operators/vector/operator.h"

namespace cubesim::vec {

using Sizes = VectorSpec::Sizes;

inline constexpr std::int64_t kMostBuffers = 3;  // Each takes flag ids.

inline std::int64_t product(std::span<const std::int64_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::int64_t{1}, std::multiplies<>());
}

struct AroundAxis {
  std::int64_t outer = 1, length = 1, inner = 1;
};

inline AroundAxis around_axis(const VectorSpec& spec) {
  const std::span shape(spec.shape);
  const auto axis = static_cast<std::size_t>(spec.axis.value_or(-1) + std::ssize(shape)) % shape.size();
  return {product(shape.first(axis)), shape[axis], product(shape.subspan(axis + 1))};
}

// Gamma, and beta.
constexpr int weights_of(VectorOperation op) {
  if (op == VectorOperation::kLayerNorm) return 2;
  return op == VectorOperation::kRmsNorm || op == VectorOperation::kAddRmsNorm ? 1 : 0;
}

// The spec has passed its rules, and has its types and `perm` filled in.
struct Request {
  const VectorSpec& spec;
  const Platform& chip;
  const SourceMap& source;
};

struct Kernel {
  std::vector<Tensor> tensors;
  std::int64_t cores = 1, tile = 1, buffers = 2;
  double tiles = 1;  // Of all cores.
  Cycles start_up;
  std::function<void(std::int64_t core, InstructionSink&)> program;

  TensorId add_tensor(const std::string& name, std::int64_t elements, DType dtype, bool bypasses_l2 = false) {
    tensors.push_back({name, 1, elements, dtype, bypasses_l2});
    return static_cast<TensorId>(tensors.size() - 1);
  }
};

// These throw InputError.
Kernel elementwise_kernel(const Request& request);
Kernel axis_kernel(const Request& request);
Kernel moving_kernel(const Request& request);

// The tile that is given, if it fits UB. Otherwise the largest that does, up to `usual`.
std::int64_t fitting_tile(const Request& request, std::int64_t usual, const std::function<Bytes(std::int64_t)>& ub_for);

// The cores that are given, or else one for each 4 KiB.
std::int64_t cores_for(const Request& request, Bytes size);

// The shape that two broadcast to; empty if they do not.
Sizes broadcast_shape(Sizes one, Sizes other);

inline GmRegion flat_region(TensorId tensor, DType dtype, std::int64_t first, std::int64_t count) {
  return {tensor, 1, size_of(dtype) * first, size_of(dtype) * count, size_of(dtype) * count};
}

inline GmRegion strided_region(TensorId tensor, DType dtype, std::int64_t first, std::int64_t rows, std::int64_t width,
                               std::int64_t pitch) {
  if (rows == 1 || width == pitch) return flat_region(tensor, dtype, first, rows * width);
  return {tensor, static_cast<std::int32_t>(rows), size_of(dtype) * first, size_of(dtype) * width,
          size_of(dtype) * pitch};
}

}  // namespace cubesim::vec
