// The `matmul` family.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/operators/family.h"
#include "models/operators/matmul/spec.h"

namespace cubesim {

class MatmulOperator final : public KeyedOperator<MatmulOperator, MatmulSpec> {
 public:
  using KeyedOperator::KeyedOperator;

  static constexpr std::string_view kName = "matmul";
  static Keys keys(MatmulSpec& matmul);
  static std::vector<ParameterSpec> software();
  static Importer importer();

  [[nodiscard]] Planned plan(const Platform& chip, Findings& findings) const override;
  [[nodiscard]] std::unique_ptr<SearchSpace> search_space(const Platform& chip, const SourceMap& source) const override;

  [[nodiscard]] std::string headline() const override;
  [[nodiscard]] std::string label() const override;
  [[nodiscard]] std::vector<Fact> facts(std::span<const Tensor> tensors) const override;
  [[nodiscard]] std::vector<std::string> traits() const override;
  [[nodiscard]] std::vector<Change> changes_worth_trying(const Platform& chip) const override;
  [[nodiscard]] std::vector<std::string> library_settings() const override;
  [[nodiscard]] Demand demand(const Chip& chip) const override;
  [[nodiscard]] std::vector<MatrixView> matrices(const Platform& chip) const override;
  [[nodiscard]] std::string vendor_code(const Platform& chip) const override;
};

}  // namespace cubesim
