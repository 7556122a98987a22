// The `attention` family: softmax(Q K^T) V, fused and forward.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/operators/family.h"

namespace cubesim {

enum class AttentionLayout : std::uint8_t { kBnsd, kBsnd };
// kSplitRuns may end a core's run inside a task.
enum class TaskDealing : std::uint8_t { kRoundRobin, kRuns, kSplitRuns };

struct AttentionSpec {
  using Lengths = std::vector<std::int64_t>;  // One for all sequences, or one for each.

  std::optional<std::int64_t> batch;
  Lengths q_len;
  std::optional<Lengths> kv_len;
  std::int64_t q_heads = 0;
  std::optional<std::int64_t> kv_heads;
  std::int64_t head_dim = 0;
  std::optional<std::int64_t> v_dim;
  std::int64_t rope_dim = 0;
  bool shared_kv = false;
  DType dtype = DType::kFp16;
  std::optional<DType> kv_dtype;
  bool causal = false;
  std::optional<std::int64_t> page_size;
  AttentionLayout layout = AttentionLayout::kBnsd;

  std::optional<std::int64_t> cores, block_rows, block_keys, stages, kv_split;
  std::optional<bool> on_chip, drain, bypasses_l2;
  std::optional<TaskDealing> dealing;
};

class AttentionOperator final : public KeyedOperator<AttentionOperator, AttentionSpec> {
 public:
  using KeyedOperator::KeyedOperator;

  static constexpr std::string_view kName = "attention";
  static Keys keys(AttentionSpec& spec);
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
