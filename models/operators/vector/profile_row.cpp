// From the type and shapes of a profile's row to a vector operator.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "models/input/text.h"
#include "models/operators/vector/kernel.h"

namespace cubesim::vec {
namespace {

std::optional<VectorOperation> operation_of(std::string_view type) {
  using Op = VectorOperation;
  // clang-format off
  static const std::map<std::string, VectorOperation, std::less<>> kTypes{
      {"add", Op::kAdd}, {"addv2", Op::kAdd}, {"sub", Op::kSub}, {"mul", Op::kMul}, {"div", Op::kDiv}, {"realdiv", Op::kDiv}, {"exp", Op::kExp},
      {"relu", Op::kRelu}, {"sigmoid", Op::kSigmoid}, {"swish", Op::kSilu}, {"silu", Op::kSilu}, {"gelu", Op::kGelu}, {"geluv2", Op::kGelu},
      {"fastgelu", Op::kSilu}, {"cast", Op::kCast}, {"swiglu", Op::kSwiglu}, {"reducesum", Op::kReduceSum}, {"reducesumd", Op::kReduceSum},
      {"reducemax", Op::kReduceMax}, {"reducemaxd", Op::kReduceMax}, {"softmaxv2", Op::kSoftmax}, {"rmsnorm", Op::kRmsNorm},
      {"addrmsnorm", Op::kAddRmsNorm}, {"inplaceaddrmsnorm", Op::kAddRmsNorm}, {"layernorm", Op::kLayerNorm},
      {"layernormv3", Op::kLayerNorm}, {"layernormv4", Op::kLayerNorm}, {"dynamicquant", Op::kDynamicQuant},
      {"transpose", Op::kTranspose}, {"transposed", Op::kTranspose}, {"tensormove", Op::kCopy}};
  // clang-format on
  const auto found = kTypes.find(lower_case(type));
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

// A scalar has a type and no shape.
Sizes sizes_of(const StoredTensor& tensor) {
  if (tensor.type.empty() || tensor.type == "n/a") throw UnusableRow("a tensor's shape and type are not recorded");
  const auto elements = std::accumulate(tensor.shape.begin(), tensor.shape.end(), 1.0, std::multiplies<double>());
  if (tensor.shape.size() > 8 || elements > 1e12) throw UnusableRow("a shape is too large");
  return tensor.shape.empty() ? Sizes{1} : tensor.shape;
}

Sizes without_ones(Sizes shape) {
  std::erase(shape, 1);
  return shape;
}

// The last run of axes whose loss gives the output becomes one axis.
void find_reduced_axis(VectorSpec& spec, const Sizes& output, std::vector<std::string>& assumptions) {
  const Sizes input = without_ones(spec.shape);
  const Sizes kept = without_ones(output);
  if (kept.size() >= input.size()) throw UnusableRow("it reduces no axis");
  const std::size_t lost = input.size() - kept.size();
  int readings = 0;
  for (std::size_t first = 0; first <= kept.size(); ++first) {
    const auto before = std::span(input).first(first);
    const auto after = std::span(input).subspan(first + lost);
    if (!std::ranges::equal(before, std::span(kept).first(first)) ||
        !std::ranges::equal(after, std::span(kept).subspan(first)))
      continue;
    spec.shape = {product(before), product(std::span(input).subspan(first, lost)), product(after)};
    ++readings;
  }
  if (readings == 0) throw UnusableRow("the axes that it reduces are not neighbours");
  if (readings > 1) assumptions.emplace_back("Several axes fit the output: the last is assumed.");
  spec.axis = 1;
}

void find_permutation(VectorSpec& spec, const Sizes& output, std::vector<std::string>& assumptions) {
  if (!std::ranges::is_permutation(spec.shape, output))
    throw UnusableRow("its output is no transposition of its input");
  Sizes left = spec.shape;
  Sizes& perm = spec.perm.emplace();
  bool is_ambiguous = false;
  for (const std::int64_t size : output) {
    is_ambiguous = is_ambiguous || (size > 1 && std::ranges::count(left, size) > 1);
    const auto axis = std::ranges::find(left, size);
    perm.push_back(axis - left.begin());
    *axis = 0;
  }
  if (!is_ambiguous) return;
  assumptions.emplace_back("Axes of equal size leave the permutation open: one that fits is assumed.");
  if (!std::ranges::is_sorted(perm)) return;
  for (std::size_t last = perm.size() - 1; last > 0; --last) {
    const auto twin = static_cast<std::size_t>(std::ranges::find(output, output[last]) - output.begin());
    if (twin < last && output[last] > 1) return std::swap(perm[twin], perm[last]);
  }
}

// Gamma may cover several axes.
void find_normalised_axes(VectorSpec& spec, const StoredTensor& gamma) {
  const std::int64_t length = product(sizes_of(gamma));
  if (product(spec.shape) % length != 0) throw UnusableRow("its gamma does not fit its input");
  if (length != spec.shape.back()) spec.shape = {product(spec.shape) / length, length};
  if (gamma.dtype() != spec.dtype) spec.other_dtype = gamma.dtype();
}

RecognisedLaunch recognise(const ProfiledLaunch& launch, const Chip& chip) {
  const StoredTensor input = launch.inputs.at(0);
  const StoredTensor output = launch.outputs.at(0);
  VectorSpec spec{.op = operation_of(launch.type).value(), .shape = sizes_of(input), .dtype = input.dtype()};
  std::vector<std::string> assumptions;
  if (output.dtype() != spec.dtype) spec.out_dtype = output.dtype();
  if (weights_of(spec.op) > 0) {
    const bool gamma_is_third = spec.op == VectorOperation::kAddRmsNorm || launch.type == "layernormv4";
    find_normalised_axes(spec, launch.inputs.at(gamma_is_third ? 2 : 1));
  } else if (has_second_input(spec.op)) {
    const StoredTensor other = launch.inputs.at(1);
    if (sizes_of(other) != spec.shape) spec.other = sizes_of(other);
    if (other.dtype() != spec.dtype) spec.other_dtype = other.dtype();
  }
  if (only_reduces(spec.op)) find_reduced_axis(spec, sizes_of(output), assumptions);
  if (spec.op == VectorOperation::kTranspose) find_permutation(spec, sizes_of(output), assumptions);
  if (spec.op == VectorOperation::kSoftmax) assumptions.emplace_back("Its axis is assumed to be the last.");
  if (spec.op == VectorOperation::kSwiglu && sizes_of(output).back() * 2 != spec.shape.back())
    throw UnusableRow("it does not halve the last axis");
  if (launch.blocks > 0 && launch.blocks < chip.aivs) spec.cores = launch.blocks;
  const Sizes shape = sizes_of(input);
  return {std::make_shared<const VectorOperator>(spec),
          fmt::format("{}-{}", fmt::join(shape, "x"), name_of(spec.dtype)), assumptions};
}

}  // namespace
}  // namespace cubesim::vec

namespace cubesim {

Importer VectorOperator::importer() {
  return {"vector operator", [](std::string_view type) { return vec::operation_of(type).has_value(); }, vec::recognise};
}

}  // namespace cubesim
