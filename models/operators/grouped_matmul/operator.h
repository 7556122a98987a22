// The `grouped_matmul` family: the experts of a layer. It is planned as a Matmul whose rows come in groups.
#pragma once

#include "models/operators/matmul/operator.h"

namespace cubesim {

class GroupedMatmulOperator final : public MatmulOperator {
 public:
  using MatmulOperator::MatmulOperator;

  static constexpr std::string_view kName = "grouped_matmul";
  static Keys keys(MatmulSpec& matmul);
  static std::vector<ParameterSpec> software();
  static Importer importer();

  [[nodiscard]] const Family& family() const override { return family_of<GroupedMatmulOperator>(); }
  void write(Node& document) const override;
  [[nodiscard]] OperatorPtr with(const MatmulSpec& other) const override {
    return std::make_shared<const GroupedMatmulOperator>(other);
  }
};

}  // namespace cubesim
