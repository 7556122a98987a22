// A vector operator's rules, and its workload.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/blocks/capacity.h"
#include "models/operators/vector/kernel.h"

namespace cubesim::vec {
namespace {

void refuse_keys_of_other_ops(const VectorSpec& spec, const SourceMap& source) {
  const auto only_if = [&](bool applies, bool given, const char* key, const char* lack) {
    if (given && !applies) source.refuse(key, fmt::format("{} {}", name_of(spec.op), lack), "Remove it");
  };
  only_if(has_second_input(spec.op), spec.other.has_value(), "vector.other", "has no second input");
  only_if(has_second_input(spec.op) || weights_of(spec.op) > 0, spec.other_dtype.has_value(), "vector.other_dtype",
          "has no second input");
  const bool is_last = spec.axis == -1 || spec.axis == std::ssize(spec.shape) - 1;
  only_if(works_along_an_axis(spec.op), spec.axis && !is_last, "vector.axis", "has no choice of axis");
  only_if(spec.op == VectorOperation::kTranspose, spec.perm.has_value(), "vector.perm", "keeps the order of its axes");
  only_if(!only_moves(spec.op), spec.out_dtype.value_or(spec.dtype) != spec.dtype, "vector.out_dtype",
          "keeps the type, which `cast` changes");
}

void check_type(DType dtype, bool must_be_float, const char* key, const Request& request) {
  if (dtype == DType::kFp16 || dtype == DType::kBf16 || dtype == DType::kFp32) return;
  if (must_be_float) {
    request.source.refuse(key, fmt::format("{} does not work on {}", name_of(request.spec.op), name_of(dtype)),
                          "Use fp16, bf16 or fp32");
  }
  const bool is_short_float =
      (dtype == DType::kFp8 || dtype == DType::kHif8) && request.chip.cube_k_per_cycle[dtype] > 0;
  if (dtype == DType::kInt8 || dtype == DType::kInt32 || is_short_float) return;
  request.source.refuse(key,
                        fmt::format("the vector operators of {} do not take {}", request.chip.name, name_of(dtype)),
                        "Use fp16, bf16, fp32, int8 or int32");
}

void check_types(const Request& request) {
  const VectorSpec& spec = request.spec;
  const bool floats = !(spec.op <= VectorOperation::kDiv || spec.op == VectorOperation::kRelu ||
                        spec.op == VectorOperation::kCast || only_reduces(spec.op) || only_moves(spec.op));
  check_type(spec.dtype, floats, "vector.dtype", request);
  check_type(spec.other_dtype.value_or(spec.dtype), floats, "vector.other_dtype", request);
  const DType out = spec.out_dtype.value();
  check_type(out, floats && spec.op != VectorOperation::kDynamicQuant, "vector.out_dtype", request);
  if (spec.op == VectorOperation::kDynamicQuant && size_of(out) != 1_B)
    request.source.refuse("vector.out_dtype", "dynamic_quant writes a type of 8 bits", "Use int8");
}

void check_shapes(const VectorSpec& spec, const Chip& chip, const SourceMap& source) {
  const std::int64_t axes = std::ssize(spec.shape);
  const Sizes other = spec.other.value_or(spec.shape);
  const Sizes result = broadcast_shape(spec.shape, other);
  if (result.empty() || (spec.op == VectorOperation::kAddRmsNorm && other != spec.shape)) {
    source.refuse("vector.other",
                  fmt::format("[{}] does not go with [{}]", fmt::join(other, ", "), fmt::join(spec.shape, ", ")),
                  spec.op == VectorOperation::kAddRmsNorm
                      ? "add_rms_norm needs two inputs of one shape"
                      : "Counting from the last axis, two sizes must be equal or one of them 1");
  }
  if (const std::int64_t axis = spec.axis.value_or(-1); axis < -axes || axis >= axes) {
    source.refuse("vector.axis", fmt::format("the shape has no axis {}", axis),
                  fmt::format("Use one from {} to {}", -axes, axes - 1));
  }
  if (spec.op == VectorOperation::kSwiglu && spec.shape.back() % 2 != 0) {
    source.refuse("vector.shape", fmt::format("swiglu halves the last axis, and {} is odd", spec.shape.back()),
                  "Give the size of both halves together");
  }
  // Before any product of sizes can overflow.
  const double elements = std::accumulate(result.begin(), result.end(), 1.0, std::multiplies<double>());
  check_fits_hbm(elements, chip, "vector.shape", source);
}

Sizes checked_permutation(const VectorSpec& spec, const SourceMap& source) {
  Sizes in_order(spec.shape.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  if (!spec.perm) {
    if (in_order.size() < 2) source.refuse("vector.shape", "one axis cannot be transposed", "Give two or more");
    std::iter_swap(in_order.rbegin(), in_order.rbegin() + 1);
    return in_order;
  }
  Sizes perm = *spec.perm;
  for (std::int64_t& axis : perm) axis += axis < 0 ? std::ssize(in_order) : 0;
  if (!std::ranges::is_permutation(perm, in_order)) {
    source.refuse("vector.perm", fmt::format("it must name each of the {} axes once", in_order.size()),
                  fmt::format("Reorder [{}]", fmt::join(in_order, ", ")));
  }
  return perm;
}

Workload workload_of(Kernel kernel, const Chip& chip) {
  constexpr double kInstructionsPerTile = 30;
  Workload workload{.tensors = kernel.tensors,
                    .estimated_instructions = static_cast<std::int64_t>(
                        (kernel.tiles + static_cast<double>(kernel.cores)) * kInstructionsPerTile)};
  const auto shared = std::make_shared<const Kernel>(std::move(kernel));
  const int lanes = chip.aivs / chip.aics;
  for (int core = 0; core < shared->cores; ++core) {
    workload.programs.push_back(
        {{CoreKind::kAiv, core, core / lanes, core % lanes}, [shared, core](InstructionSink& sink) {
           sink.emit(ScalarWork{shared->start_up, ScalarPurpose::kStartUp});
           shared->program(core, sink);
         }});
  }
  return workload;
}

}  // namespace

Sizes broadcast_shape(Sizes one, Sizes other) {
  if (one.size() < other.size()) std::swap(one, other);
  for (auto own = one.rbegin(), theirs = other.rbegin(); theirs != other.rend(); ++own, ++theirs) {
    if (*own != *theirs && std::min(*own, *theirs) != 1) return {};
    *own = std::max(*own, *theirs);
  }
  return one;
}

std::int64_t cores_for(const Request& request, Bytes size) {
  return request.spec.cores.value_or(std::min<std::int64_t>(request.chip.aivs, ceil_div(size.count, (4_KiB).count)));
}

std::int64_t fitting_tile(const Request& request, std::int64_t usual,
                          const std::function<Bytes(std::int64_t)>& ub_for) {
  const Bytes ub = request.chip.buffer_size[Buffer::kUb];
  const std::int64_t wanted = request.spec.tile.value_or(std::max<std::int64_t>(1, usual));
  if (ub_for(wanted) <= ub) return wanted;
  std::int64_t fits = 0;
  for (std::int64_t overflows = wanted; overflows - fits > 1;) {
    const std::int64_t middle = (fits + overflows) / 2;
    (ub_for(middle) <= ub ? fits : overflows) = middle;
  }
  if (fits > 0 && !request.spec.tile) return fits;
  request.source.refuse("vector.tile",
                        fmt::format("tiles of {} elements need {} of UB, which holds {}", wanted,
                                    exact_size_text(ub_for(wanted)), exact_size_text(ub)),
                        fits > 0 ? fmt::format("{} fits", fits) : "Use a chip with a larger UB");
}

}  // namespace cubesim::vec

namespace cubesim {

Planned VectorOperator::plan(const Platform& chip, Findings& findings) const {
  const SourceMap& source = findings.source();
  VectorSpec task = spec();
  const vec::Request request{task, chip, source};
  vec::refuse_keys_of_other_ops(task, source);
  task.out_dtype = task.out_dtype.value_or(task.op == VectorOperation::kDynamicQuant ? DType::kInt8 : task.dtype);
  vec::check_types(request);
  vec::check_shapes(task, chip, source);
  if (task.op == VectorOperation::kTranspose) task.perm = vec::checked_permutation(task, source);
  if (task.cores > chip.aivs) {
    source.refuse("vector.cores", fmt::format("the chip has {} AIVs, not {}", chip.aivs, *task.cores),
                  fmt::format("Use at most {}", chip.aivs));
  }

  const auto computing_kernel = works_along_an_axis(task.op) ? vec::axis_kernel : vec::elementwise_kernel;
  vec::Kernel kernel = only_moves(task.op) ? vec::moving_kernel(request) : computing_kernel(request);
  Bytes stored;
  for (const Tensor& tensor : kernel.tensors) stored += tensor.size();
  check_fits_hbm(static_cast<double>(stored.count), chip, "vector.shape", source);
  task.cores = kernel.cores;
  task.tile = kernel.tile;
  task.buffers = kernel.buffers;
  return {std::make_shared<const VectorOperator>(task), vec::workload_of(std::move(kernel), chip)};
}

}  // namespace cubesim
