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

// `grouped_matmul` is this with other keys.
class MatmulOperator : public KeyedOperator<MatmulOperator, MatmulSpec> {
 public:
  using KeyedOperator::KeyedOperator;

  static constexpr std::string_view kName = "matmul";
  static Keys keys(MatmulSpec& matmul);
  static std::vector<ParameterSpec> software();
  static Importer importer();
  // An operator of this one's family.
  [[nodiscard]] virtual OperatorPtr with(const MatmulSpec& other) const {
    return std::make_shared<const MatmulOperator>(other);
  }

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

// For a table of keys: the product's section, and then all but its sizes.
Binding product_section(MatmulSpec& matmul);
void add_product_keys(Keys& keys, const std::string& section, MatmulSpec& matmul);

}  // namespace cubesim
