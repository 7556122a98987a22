#include "models/operators/kernel/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/input/numbers.h"
#include "models/input/text.h"

namespace cubesim::kernel {
namespace {

[[noreturn]] void refuse_overflow(Integer a, std::string_view sign, Integer b, Spot spot) {
  throw TextError(spot, fmt::format("{} {} {} overflows 64 bits", a, sign, b));
}

Integer checked_difference(Integer a, Integer b, Spot spot) {
  Integer result = 0;
  if (__builtin_sub_overflow(a, b, &result)) refuse_overflow(a, "-", b, spot);
  return result;
}

Integer checked_quotient(Integer a, Integer b, Spot spot) {
  if (b == 0) throw TextError(spot, "division by zero");
  return b == -1 ? checked_difference(0, a, spot) : a / b;
}

Integer quotient_rounded_up(Integer a, Integer b, Spot spot) {
  const Integer quotient = checked_quotient(a, b, spot);
  return quotient + (quotient * b != a && (a < 0) == (b < 0) ? 1 : 0);
}

Integer power_of_two(Integer bits, Spot spot) {
  if (bits < 0 || bits > 62) throw TextError(spot, fmt::format("a shift by {} overflows 64 bits", bits));
  return Integer{1} << bits;
}

// clang-format off
Integer combine(Operation operation, Integer a, Integer b, Spot spot) {
  switch (operation) {
    case Operation::kAdd:        return checked_sum(a, b, spot);
    case Operation::kSubtract:   return checked_difference(a, b, spot);
    case Operation::kMultiply:   return checked_product(a, b, spot);
    case Operation::kDivide:     return checked_quotient(a, b, spot);
    case Operation::kRemainder:  return a - checked_quotient(a, b, spot) * b;
    case Operation::kShiftLeft:  return checked_product(a, power_of_two(b, spot), spot);
    case Operation::kShiftRight: return (a & -power_of_two(b, spot)) >> b;
    case Operation::kBitAnd:     return a & b;
    case Operation::kBitOr:      return a | b;
    case Operation::kBitXor:     return a ^ b;
    case Operation::kEqual:      return static_cast<Integer>(a == b);
    case Operation::kUnequal:    return static_cast<Integer>(a != b);
    case Operation::kLess:       return static_cast<Integer>(a < b);
    case Operation::kAtMost:     return static_cast<Integer>(a <= b);
    case Operation::kGreater:    return static_cast<Integer>(a > b);
    case Operation::kAtLeast:    return static_cast<Integer>(a >= b);
    case Operation::kMin:        return std::min(a, b);
    case Operation::kMax:        return std::max(a, b);
    case Operation::kCeilDiv:    return quotient_rounded_up(a, b, spot);
    default:                     return checked_product(quotient_rounded_up(a, b, spot), b, spot);
  }
}
// clang-format on

Integer look_up(const std::vector<Integer>& table, Integer index, Spot spot) {
  if (index < 0 || index >= std::ssize(table)) {
    throw TextError(spot, fmt::format("the index {} is outside a list of {} numbers", index, table.size()));
  }
  return table[static_cast<std::size_t>(index)];
}

std::string without_underscores(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  return digits;
}

}  // namespace

Integer checked_sum(Integer a, Integer b, Spot spot) {
  Integer result = 0;
  if (__builtin_add_overflow(a, b, &result)) refuse_overflow(a, "+", b, spot);
  return result;
}

Integer checked_product(Integer a, Integer b, Spot spot) {
  Integer result = 0;
  if (__builtin_mul_overflow(a, b, &result)) refuse_overflow(a, "*", b, spot);
  return result;
}

Integer evaluate(const Expression& expression, Variables variables) {
  if (expression.operation == Operation::kConstant) return expression.value;
  if (expression.operation == Operation::kVariable) return variables[static_cast<std::size_t>(expression.value)];
  const Integer first = evaluate(expression.operands[0], variables);
  switch (expression.operation) {
    case Operation::kLookUp:
      return look_up(*expression.table, first, expression.spot);
    case Operation::kChoose:
      return evaluate(expression.operands[first != 0 ? 1 : 2], variables);
    case Operation::kAnd:
      return static_cast<Integer>(first != 0 && evaluate(expression.operands[1], variables) != 0);
    case Operation::kOr:
      return static_cast<Integer>(first != 0 || evaluate(expression.operands[1], variables) != 0);
    default:
      return combine(expression.operation, first, evaluate(expression.operands[1], variables), expression.spot);
  }
}

double real_literal(const Term& number) {
  const std::optional<double> value = parse_c_number(without_underscores(number.text));
  if (!value) throw TextError(number.spot, in_quotes(number.text) + " is not a number");
  if (!std::isfinite(*value)) throw TextError(number.spot, in_quotes(number.text) + " overflows 64 bits");
  return *value;
}

Integer integer_literal(const Term& number) {
  const std::string digits = without_underscores(number.text);
  const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  const char* end = digits.data() + digits.size();
  Integer value = 0;
  const auto [stop, error] = std::from_chars(digits.data() + (hexadecimal ? 2 : 0), end, value, hexadecimal ? 16 : 10);
  if (stop == end && error == std::errc{}) return value;

  const double real = real_literal(number);
  if (real >= 0x1p63) throw TextError(number.spot, in_quotes(number.text) + " overflows 64 bits");
  if (real != std::floor(real)) throw TextError(number.spot, in_quotes(number.text) + " is not a whole number");
  return static_cast<Integer>(real);
}

}  // namespace cubesim::kernel
