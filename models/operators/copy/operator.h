// The `copy` family: memory traffic without arithmetic, as in the vendor's DataCopy benchmarks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/operators/family.h"

namespace cubesim {

enum class Sharing : std::uint8_t { kPartitioned, kSameOrder, kRotated };

struct CopySpec {
  CoreKind unit = CoreKind::kAic;
  std::optional<std::int64_t> cores;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  DType dtype = DType::kFp16;
  bool bypasses_l2 = false;
  std::int64_t tile_rows = 0;
  std::int64_t tile_cols = 0;
  Sharing sharing = Sharing::kPartitioned;
  std::int64_t repeats = 1;
  std::int64_t column_groups = 1;
};

class CopyOperator final : public KeyedOperator<CopyOperator, CopySpec> {
 public:
  using KeyedOperator::KeyedOperator;

  static constexpr std::string_view kName = "copy";
  static Keys keys(CopySpec& copy);
  static std::vector<ParameterSpec> software();

  [[nodiscard]] Planned plan(const Platform& chip, Findings& findings) const override;

  [[nodiscard]] std::string headline() const override;
  [[nodiscard]] std::vector<Fact> facts(std::span<const Tensor> tensors) const override;
  [[nodiscard]] std::vector<std::string> traits() const override;
  [[nodiscard]] std::vector<Change> changes_worth_trying(const Platform& chip) const override;
  [[nodiscard]] Demand demand(const Chip& chip) const override;
};

}  // namespace cubesim
