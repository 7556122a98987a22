// Operators that run one after another on one chip, as one workload.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/operators/family.h"
#include "models/scenario/scenario.h"

namespace cubesim {

struct StepInput {
  std::string source;    // STEP or STEP.TENSOR. Empty for a tensor of the step's own.
  bool is_part = false;  // It reads only the start of that output.
  Location where;
};

struct Step {
  std::string name;
  std::string description;
  OperatorPtr workload;  // Null for a step that is not simulated, which has the next three.
  std::optional<Microseconds> fixed;
  std::optional<Bytes> reads, writes;
  std::vector<StepInput> inputs;
  std::optional<Measured> measured;
  SourceMap source;

  [[nodiscard]] std::string kind() const;  // What it computes. Steps of one kind share a row of a long table.
};

// The mean gap between tasks that were queued in time, in a profiled training step on a 910B4.
inline constexpr Microseconds kUsualGap{0.3};

struct StepsSpec {
  std::vector<Step> steps;
  std::int64_t repeat = 1;
  Microseconds gap = kUsualGap;
};

class StepsOperator final : public KeyedOperator<StepsOperator, StepsSpec> {
 public:
  static constexpr std::string_view kName = "steps";
  using KeyedOperator::KeyedOperator;

  static Keys keys(StepsSpec& list);

  // The workload has the cores of all steps and no programs: plan() of the scenario gives the launches.
  [[nodiscard]] Planned plan(const Platform& chip, Findings& findings) const override;
  [[nodiscard]] std::string headline() const override;
  [[nodiscard]] std::vector<Fact> facts(std::span<const Tensor> tensors) const override;
  [[nodiscard]] std::vector<std::string> traits() const override;
  [[nodiscard]] std::vector<Change> changes_worth_trying(const Platform& chip) const override;
  [[nodiscard]] std::vector<std::string> library_settings() const override;
};

const StepsSpec* steps_of(const Operator& workload);  // Null for any other workload.

// One step of a list as a scenario of its own, which finds L2 as the step does. Throws InputError, naming `flag`.
Scenario step_in_context(const Scenario& list, const std::string& name, const std::string& flag);
// The list again, with this scenario's workload in the step's place.
Scenario whole_list(Scenario step);
// Its steps' too.
void forget_measurements(Scenario& scenario);

// Those that only a step has, and the names of all that it may have.
Keys step_keys(Step& step);
const Names& keys_of_a_step();
std::string name_of_step(const Node& step, std::size_t index);
std::string step_name_remedy(const std::string& name, const std::vector<std::string>& names);

}  // namespace cubesim
