#include "models/operators/kernel/expand/formulas.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace cubesim::kernel {
namespace {

constexpr std::size_t kLargestRadix = 1024;
// Any series comes apart if it is cut often enough, into a formula that neither a reader nor the parser can follow.
constexpr int kMostCuts = 3;
constexpr std::size_t kListEntriesOnALine = 20;

template <typename Predicate>
std::size_t first_failing(std::size_t count, Predicate holds) {
  std::size_t index = 0;
  while (index < count && holds(index)) ++index;
  return index;
}

Series every_nth(const Series& values, std::size_t stride, std::size_t count) {
  Series taken(count);
  for (std::size_t index = 0; index < count; ++index) taken[index] = values[index * stride];
  return taken;
}

// Whether a counter with this stride adds the same to every value, whatever the others are.
bool adds_alone(const Series& values, std::size_t stride, std::size_t rounds) {
  return values.size() == first_failing(values.size(), [&](std::size_t index) {
           const std::size_t own = index / stride % rounds * stride;
           return values[index] - values[index - own] == values[own] - values[0];
         });
}

Series at_first_round(const Series& values, std::size_t stride, std::size_t rounds) {
  Series rest(values.size() / rounds);
  for (std::size_t index = 0; index < rest.size(); ++index)
    rest[index] = values[index / stride * stride * rounds + index % stride];
  return rest;
}

// Each value is least + unit * a small number.
struct Reduced {
  std::int64_t least = 0;
  std::int64_t unit = 0;
  Series numbers;
};

Reduced reduced(const Series& values) {
  Reduced result{*std::min_element(values.begin(), values.end()), 0, values};
  for (const std::int64_t value : values) result.unit = std::gcd(result.unit, value - result.least);
  for (std::int64_t& number : result.numbers) number = (number - result.least) / std::max<std::int64_t>(result.unit, 1);
  return result;
}

}  // namespace

std::string FormulaFinder::Polynomial::text() const {
  std::string text = constant != 0 || terms.empty() ? std::to_string(constant) : "";
  for (const auto& [coefficient, factor] : terms) {
    if (coefficient < 0) text += text.empty() ? "-" : " - ";
    if (coefficient > 0 && !text.empty()) text += " + ";
    text += std::abs(coefficient) == 1 ? factor : fmt::format("{} * {}", std::abs(coefficient), factor);
  }
  const bool is_one_factor = constant == 0 && terms.size() == 1 && text == terms.front().second;
  return is_one_factor && text.starts_with('(') ? text.substr(1, text.size() - 2) : text;
}

std::string FormulaFinder::find(const std::vector<Counter>& counters, const Series& values) {
  Polynomial sum{values.front()};
  Series rest = values;
  std::vector<Counter> entangled;
  std::size_t stride = values.size();
  for (const Counter& counter : counters) {
    stride /= counter.rounds;
    if (adds_alone(rest, stride, counter.rounds)) {
      add_series(sum, counter.name, every_nth(rest, stride, counter.rounds));
      rest = at_first_round(rest, stride, counter.rounds);
    } else {
      entangled.push_back(counter);
    }
  }
  if (!entangled.empty()) add_entangled(sum, entangled, rest);
  return sum.text();
}

void FormulaFinder::add_entangled(Polynomial& sum, const std::vector<Counter>& counters, const Series& values) {
  if (add_rotation(sum, counters, values)) return;
  Polynomial position;
  std::size_t stride = values.size();
  for (const Counter& counter : counters) position.terms.emplace_back(stride /= counter.rounds, counter.name);
  add_series(sum, "(" + position.text() + ")", values);
}

void FormulaFinder::add_series(Polynomial& sum, const std::string& counter, const Series& values, int cuts) {
  const std::size_t count = values.size();
  const std::size_t change = first_failing(count, [&](std::size_t index) { return values[index] == values[0]; });
  if (change == count) return;
  const std::int64_t rise = values[change] - values[0];
  const std::size_t bend = first_failing(count, [&](std::size_t index) {
    return values[index] == values[0] + static_cast<std::int64_t>(index) * (values[1] - values[0]);
  });
  if (bend == count) {
    sum.terms.emplace_back(rise, counter);
    return;
  }
  if (first_failing(count, [&](std::size_t index) { return index < change || values[index] == values[change]; }) ==
      count) {
    sum.terms.emplace_back(rise, fmt::format("({} >= {})", counter, change));
    return;
  }
  if (add_digits(sum, counter, values, bend, cuts) || add_rotation(sum, {{counter, count}}, values)) return;
  for (std::size_t radix = 2; radix < std::min(count, kLargestRadix); ++radix) {
    if (add_digits(sum, counter, values, radix, cuts)) return;
  }
  Reduced list = reduced(values);
  const std::size_t number = lists_.try_emplace(std::move(list.numbers), lists_.size()).first->second;
  sum.constant += list.least - values[0];
  sum.terms.emplace_back(list.unit, fmt::format("list{}[{}]", number, Polynomial{0, {{1, counter}}}.text()));
}

// The values as one series in counter % radix plus another in counter / radix.
bool FormulaFinder::add_digits(Polynomial& sum, const std::string& counter, const Series& values, std::size_t radix,
                               int cuts) {
  const std::size_t count = values.size();
  const auto splits = [&](std::size_t index) {
    return values[index] - values[index - index % radix] == values[index % radix] - values[0];
  };
  if (cuts == kMostCuts || radix >= count || (radix > 2 && radix + 1 == count) || first_failing(count, splits) < count)
    return false;
  add_series(sum, fmt::format("({} % {})", counter, radix), every_nth(values, 1, radix), cuts + 1);
  add_series(sum, fmt::format("({} / {})", counter, radix), every_nth(values, radix, (count + radix - 1) / radix),
             cuts + 1);
  return true;
}

// The values as a linear form that wraps round, as ping-pong slots and a staggered K do.
bool FormulaFinder::add_rotation(Polynomial& sum, const std::vector<Counter>& counters, const Series& values) {
  const auto [least, unit, numbers] = reduced(values);
  const std::int64_t modulus = *std::max_element(numbers.begin(), numbers.end()) + 1;
  Polynomial form{numbers[0]};
  std::size_t stride = numbers.size();
  for (const Counter& counter : counters) {
    stride /= counter.rounds;
    const std::int64_t rise = (numbers[stride] - numbers[0] + modulus) % modulus;
    for (std::size_t index = stride; index < numbers.size(); ++index) {
      if (index / stride % counter.rounds != 0 && numbers[index] != (numbers[index - stride] + rise) % modulus)
        return false;
    }
    if (rise != 0) form.terms.emplace_back(rise, counter.name);
  }
  sum.constant += least - values[0];
  sum.terms.emplace_back(unit, fmt::format("(({}) % {})", form.text(), modulus));
  return true;
}

std::string FormulaFinder::list_declarations() const {
  std::vector<std::string> declarations(lists_.size());
  for (const auto& [numbers, list] : lists_) {
    std::string& text = declarations[list] = fmt::format("const list{} = [{}", list, numbers.front());
    for (std::size_t index = 1; index < numbers.size(); ++index) {
      text.append(index % kListEntriesOnALine == 0 ? ",\n  " : ", ").append(std::to_string(numbers[index]));
    }
    text += "]\n";
  }
  std::string all;
  for (const std::string& text : declarations) all += text;
  return all;
}

}  // namespace cubesim::kernel
