#include "models/operators/vector/recipe.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace cubesim::vec {
namespace {

using Steps = std::vector<Step>;

Step step(std::string_view call, Value target, Value source, Value second = Value::kNone) {
  return {vector_function(call), target, source, second};
}

Steps operator+(Steps first, const Steps& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

// x is the first input, and at the end the result. A cast between equal types is left out later.
Steps formula_of(VectorOperation op, bool has_registers) {
  constexpr Value x = Value::kX, other = Value::kOther, t = Value::kScratch, w = Value::kWeight;
  constexpr Value s = Value::kStatistic, u = Value::kSecondStatistic;
  const auto over_one_plus_exp = [&](Value of) {
    return Steps{step("muls", t, of), step("exp", t, t), step("adds", t, t), step("div", x, x, t)};
  };
  const auto over_root_mean_square = [&](Value root, Value output) {
    return Steps{step("mul", t, x, x),       step("add", root, t),     step("muls", root, root),
                 step("adds", root, root),   step("sqrt", root, root), step("div", root, root, root),
                 step("cast", output, root), step("mul", x, x, root),  step("cast", w, Value::kGamma),
                 step("mul", x, x, w)};
  };
  using Op = VectorOperation;
  switch (op) {
    case Op::kAdd:
    case Op::kSub:
    case Op::kMul:
    case Op::kDiv:
      return {step(name_of(op), x, x, other)};
    case Op::kExp:
    case Op::kRelu:
      return {step(name_of(op), x, x)};
    case Op::kSigmoid:
    case Op::kSilu:
      return over_one_plus_exp(x);
    case Op::kGelu:
      return Steps{step("mul", t, x, x), step("mul", t, t, x), step("axpy", t, x)} + over_one_plus_exp(t);
    case Op::kSwiglu:
      return over_one_plus_exp(x) + Steps{step("mul", x, x, other)};
    case Op::kReduceSum:
    case Op::kReduceMax:
      return {step(op == Op::kReduceSum ? "add" : "max", s, x), step("cast", Value::kStatisticOutput, s)};
    case Op::kSoftmax:
      return Steps{step("max", s, x)} +
             (has_registers ? Steps{step("exp_sub", x, x, s)} : Steps{step("sub", x, x, s), step("exp", x, x)}) +
             Steps{step("add", u, x), step("div", x, x, u)};
    case Op::kRmsNorm:
      return over_root_mean_square(s, Value::kStatisticOutput);
    case Op::kAddRmsNorm:
      return Steps{step("add", x, x, other), step("cast", Value::kSecondOutput, x)} +
             over_root_mean_square(s, Value::kStatisticOutput);
    case Op::kLayerNorm:
      return Steps{step("add", s, x), step("muls", s, s), step("cast", Value::kStatisticOutput, s),
                   step("sub", x, x, s)} +
             over_root_mean_square(u, Value::kSecondStatisticOutput) +
             Steps{step("cast", w, Value::kBeta), step("add", x, x, w)};
    case Op::kDynamicQuant:
      return {step("abs", t, x),    step("max", s, t),    step("muls", s, s), step("cast", Value::kStatisticOutput, s),
              step("div", s, s, s), step("mul", x, x, s), step("cast", x, x)};
    default:
      return {};
  }
}

// No chip has arithmetic in bf16 or 8 bits. The library for registers widens fp16 too, unless it only compares.
DType working_type(const VectorSpec& spec, bool has_registers) {
  using Op = VectorOperation;
  const DType out = spec.out_dtype.value_or(spec.dtype);
  if (spec.op == Op::kCast) {
    const bool is_between_halves = spec.dtype != out && size_of(spec.dtype) == 2_B && size_of(out) == 2_B;
    return is_between_halves && !has_registers ? DType::kFp32 : spec.dtype;
  }
  const bool is_exact = spec.op == Op::kRelu || spec.op == Op::kReduceMax;
  const bool one_type = out == spec.dtype && spec.other_dtype.value_or(out) == out;
  if (one_type && out == DType::kInt32) return out;
  return one_type && out == DType::kFp16 && (is_exact || (spec.op <= Op::kMul && !has_registers)) ? out : DType::kFp32;
}

PerValue<DType> types_of(const VectorSpec& spec, DType working) {
  PerValue<DType> types;
  types.fill(working);
  types[Value::kInput] = types[Value::kSecondOutput] = spec.dtype;
  types[Value::kOtherInput] = types[Value::kGamma] = types[Value::kBeta] = spec.other_dtype.value_or(spec.dtype);
  types[Value::kOutput] = spec.out_dtype.value_or(spec.dtype);
  if (only_reduces(spec.op)) types[Value::kStatisticOutput] = types[Value::kOutput];
  return types;
}

// A value that would be a mere copy of an input is read from there, and a last copy is saved by writing the output.
Steps without_needless_casts(const Steps& steps, const PerValue<DType>& types) {
  PerValue<Value> held_in;
  for (std::size_t value = 0; value < held_in.size(); ++value) held_in.at(value) = static_cast<Value>(value);
  Steps kept;
  for (const Step& given : steps) {
    Step next{given.function, given.target, held_in[given.source], held_in[given.second]};
    held_in[next.target] = next.target;
    if (next.function == vector_function("cast") && next.target != next.source &&
        types[next.target] == types[next.source]) {
      if (next.target == Value::kX || next.target == Value::kOther || next.target == Value::kWeight) {
        held_in[next.target] = next.source;
        continue;
      }
      if (next.target == Value::kOutput && !kept.empty()) {
        kept.back().target = next.target;
        continue;
      }
      next.function = vector_function("copy");
    }
    kept.push_back(next);
  }
  return kept;
}

bool makes_x(const Step& one) { return one.target == Value::kX || one.target == Value::kOther; }

}  // namespace

Recipe recipe_for(const VectorSpec& spec, const RecipeOptions& options) {
  const DType working = working_type(spec, options.has_registers);
  Recipe recipe{.types = types_of(spec, working)};
  // A broadcast is read with strides of zero, by the cast if there is one.
  const auto fetch = [&](Value target, Value input, bool repeats) {
    return step(repeats && recipe.types[input] == working ? "copy" : "cast", target, input);
  };
  const Step turn = step("transpose", Value::kX, Value::kX);
  Steps steps{fetch(Value::kX, Value::kInput, options.repeats_input)};
  if (has_second_input(spec.op) || spec.op == VectorOperation::kSwiglu)
    steps.push_back(fetch(Value::kOther, Value::kOtherInput, options.repeats_other));
  if (options.turns_rows) steps.push_back(turn);
  steps = steps + formula_of(spec.op, options.has_registers);
  if (options.turns_rows) steps.push_back(turn);
  if (!only_reduces(spec.op)) {
    const bool goes_through_half = size_of(working) == 4_B && size_of(recipe.types[Value::kOutput]) == 1_B;
    if (goes_through_half && !options.has_registers) steps.push_back(step("cast", Value::kX, Value::kX));
    steps.push_back(step("cast", Value::kOutput, Value::kX));
  }
  recipe.steps = without_needless_casts(steps, recipe.types);
  for (const Step& one : recipe.steps) {
    for (const Value value : {one.target, one.source, one.second}) recipe.uses[value] = true;
    if (one.reduces() || one.target == Value::kWeight) recipe.uses[Value::kScratch] = true;
  }
  return recipe;
}

// Each sweep reads the inputs anew, so it begins by making x again.
std::vector<Sweep> Recipe::sweeps() const {
  std::vector<Sweep> all(1);
  bool is_closing = false;
  for (const Step& one : steps) {
    if (is_closing && !is_statistic(one.target)) {
      Sweep next;
      std::ranges::copy_if(all.back().steps, std::back_inserter(next.steps), makes_x);
      all.push_back(std::move(next));
      is_closing = false;
    }
    (is_closing ? all.back().closing : all.back().steps).push_back(one);
    is_closing = is_closing || one.reduces();
  }
  return all;
}

}  // namespace cubesim::vec
