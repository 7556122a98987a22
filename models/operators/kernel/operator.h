// The `kernel` family: a user's own programs, in the kernel language.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/operators/family.h"
#include "models/operators/kernel/kernel.h"

namespace cubesim {

class KernelOperator final : public KeyedOperator<KernelOperator, KernelSpec> {
 public:
  using KeyedOperator::KeyedOperator;

  static constexpr std::string_view kName = "kernel";
  static Keys keys(KernelSpec& kernel);

  [[nodiscard]] Planned plan(const Platform& chip, Findings& findings) const override;

  [[nodiscard]] std::string headline() const override { return "a kernel"; }

  [[nodiscard]] std::vector<Fact> facts(std::span<const Tensor> tensors) const override;
  [[nodiscard]] std::vector<std::string> traits() const override { return {"a kernel of your own"}; }
};

}  // namespace cubesim
