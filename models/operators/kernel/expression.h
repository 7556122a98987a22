// Arithmetic on 64-bit integers, in which nothing wraps.
#pragma once

#include <memory>
#include <span>

#include "models/operators/kernel/syntax.h"

namespace cubesim::kernel {

using Integer = std::int64_t;
using Variables = std::span<const Integer>;

enum class Operation : std::uint8_t {
  kConstant,
  kVariable,
  kLookUp,
  kChoose,
  kAnd,
  kOr,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kShiftLeft,
  kShiftRight,
  kBitAnd,
  kBitOr,
  kBitXor,
  kEqual,
  kUnequal,
  kLess,
  kAtMost,
  kGreater,
  kAtLeast,
  kMin,
  kMax,
  kCeilDiv,
  kRoundUp,
};

struct Expression {
  Operation operation = Operation::kConstant;
  Spot spot;
  Integer value = 0;  // A constant, or the slot of a variable.
  const std::vector<Integer>* table = nullptr;
  std::vector<Expression> operands;
};

inline Expression constant(Integer value, Spot spot = {}) { return {.spot = spot, .value = value}; }

// All of these throw TextError.
Integer evaluate(const Expression& expression, Variables variables = {});
Integer checked_sum(Integer a, Integer b, Spot spot);
Integer checked_product(Integer a, Integer b, Spot spot);
Integer integer_literal(const Term& number);
double real_literal(const Term& number);

}  // namespace cubesim::kernel
