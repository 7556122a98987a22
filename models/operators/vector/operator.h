// The `vector` family: one operator on the AIVs.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/operators/family.h"

namespace cubesim {

// clang-format off
enum class VectorOperation : std::uint8_t {
  kAdd, kSub, kMul, kDiv, kExp, kRelu, kSigmoid, kSilu, kGelu, kCast, kSwiglu,
  kReduceSum, kReduceMax, kSoftmax, kRmsNorm, kAddRmsNorm, kLayerNorm, kDynamicQuant,
  kTranspose, kCopy,
};
inline constexpr auto kVectorOperationNames = std::to_array<std::string_view>({
    "add", "sub", "mul", "div", "exp", "relu", "sigmoid", "silu", "gelu", "cast", "swiglu",
    "reduce_sum", "reduce_max", "softmax", "rms_norm", "add_rms_norm", "layer_norm", "dynamic_quant",
    "transpose", "copy"});
// clang-format on

constexpr std::string_view name_of(VectorOperation op) {
  return kVectorOperationNames.at(static_cast<std::size_t>(op));
}
constexpr bool has_second_input(VectorOperation op) {
  return op <= VectorOperation::kDiv || op == VectorOperation::kAddRmsNorm;
}
constexpr bool only_moves(VectorOperation op) { return op >= VectorOperation::kTranspose; }
constexpr bool works_along_an_axis(VectorOperation op) { return op >= VectorOperation::kReduceSum && !only_moves(op); }
constexpr bool only_reduces(VectorOperation op) {
  return op == VectorOperation::kReduceSum || op == VectorOperation::kReduceMax;
}

struct VectorSpec {
  using Sizes = std::vector<std::int64_t>;

  VectorOperation op = VectorOperation::kCopy;
  Sizes shape;
  std::optional<Sizes> other;
  std::optional<std::int64_t> axis;
  std::optional<Sizes> perm;
  DType dtype = DType::kFp16;
  std::optional<DType> other_dtype, out_dtype;

  std::optional<std::int64_t> cores, tile, buffers;
  std::optional<bool> bypasses_l2;
};

class VectorOperator final : public KeyedOperator<VectorOperator, VectorSpec> {
 public:
  using KeyedOperator::KeyedOperator;

  static constexpr std::string_view kName = "vector";
  static Keys keys(VectorSpec& spec);
  static std::vector<ParameterSpec> software();
  static Importer importer();

  [[nodiscard]] Planned plan(const Platform& chip, Findings& findings) const override;
  [[nodiscard]] std::unique_ptr<SearchSpace> search_space(const Platform& chip, const SourceMap& source) const override;

  [[nodiscard]] std::string headline() const override;
  [[nodiscard]] std::string label() const override;
  [[nodiscard]] std::vector<Fact> facts(std::span<const Tensor> tensors) const override;
  [[nodiscard]] std::vector<std::string> traits() const override;
  [[nodiscard]] std::vector<Change> changes_worth_trying(const Platform& chip) const override;
  [[nodiscard]] Demand demand(const Chip& chip) const override;
};

}  // namespace cubesim
