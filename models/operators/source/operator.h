// The `source` family: a user's Ascend C, compiled against headers that record its calls.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/operators/family.h"
#include "models/operators/source/spec.h"

namespace cubesim {

namespace ascendc {
struct Recording;
struct Launch;
}  // namespace ascendc

class SourceOperator final : public KeyedOperator<SourceOperator, SourceSpec> {
 public:
  explicit SourceOperator(SourceSpec spec, std::shared_ptr<const ascendc::Recording> recording = nullptr)
      : KeyedOperator(std::move(spec)), recording_(std::move(recording)) {}

  static constexpr std::string_view kName = "source";
  static Keys keys(SourceSpec& source);
  static std::vector<ParameterSpec> software();

  [[nodiscard]] bool runs_a_program() const override { return true; }
  [[nodiscard]] Planned plan(const Platform& chip, Findings& findings) const override;

  [[nodiscard]] std::string headline() const override;
  [[nodiscard]] const Family& judged_as() const override;
  [[nodiscard]] std::vector<Fact> facts(std::span<const Tensor> tensors) const override;
  [[nodiscard]] std::vector<std::string> traits() const override;
  [[nodiscard]] Demand demand(const Chip& chip) const override;

 private:
  [[nodiscard]] std::span<const ascendc::Launch> launches() const;
  [[nodiscard]] std::vector<NamedLaunch> named_launches() const;

  // A study plans one scenario many times, and its program runs once.
  mutable std::shared_ptr<const ascendc::Recording> recording_;
};

}  // namespace cubesim
