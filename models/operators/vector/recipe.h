// The vector instructions that each operator applies to a tile.
#pragma once

#include <vector>

#include "models/operators/vector/kernel.h"

namespace cubesim::vec {

// What a step reads or writes.
enum class Value : std::uint8_t {
  // One for each element. Inputs and outputs lie in the slots of their copies, and the rest is of the working type.
  kInput,
  kOtherInput,
  kOutput,
  kSecondOutput,
  kX,
  kOther,
  kScratch,
  // One for each place along the axis: as stored, and of the working type.
  kGamma,
  kBeta,
  kWeight,
  // One for each row or column that is reduced.
  kStatistic,
  kSecondStatistic,
  kStatisticOutput,
  kSecondStatisticOutput,
  kNone,
};
template <typename Type>
using PerValue = EnumArray<Value, Type, static_cast<std::size_t>(Value::kNone) + 1>;

constexpr bool is_per_element(Value value) { return value <= Value::kScratch; }
constexpr bool is_statistic(Value value) { return value >= Value::kStatistic && value != Value::kNone; }

struct Step {
  VectorFunction function{};
  Value target = Value::kNone;
  Value source = Value::kNone;
  Value second = Value::kNone;

  [[nodiscard]] bool reduces() const { return is_statistic(target) && is_per_element(source); }
  [[nodiscard]] bool reads(Value value) const { return source == value || second == value; }
};

// One pass over the elements, and what is then done with its statistic.
struct Sweep {
  std::vector<Step> steps, closing;
};

struct Recipe {
  std::vector<Step> steps;
  PerValue<DType> types{};
  PerValue<bool> uses{};

  // For an axis that does not fit UB: a sweep for each reduction, and one for the result.
  [[nodiscard]] std::vector<Sweep> sweeps() const;
};

struct RecipeOptions {
  bool has_registers = false;
  bool repeats_input = false;  // These two are broadcast.
  bool repeats_other = false;
  bool turns_rows = false;  // Short rows are made columns first, and rows again at the end.
};

Recipe recipe_for(const VectorSpec& spec, const RecipeOptions& options);

}  // namespace cubesim::vec
